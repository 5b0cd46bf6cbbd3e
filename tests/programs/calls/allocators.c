/* Uses the own interface of the allocator that a macro names. Each function allocates 1,000,000 bytes. */
#include <dlfcn.h>
#include <stdlib.h>

typedef unsigned long Size;
#if defined(JEMALLOC)
void *mallocx(Size, int), *rallocx(void*, Size, int), sdallocx(void*, Size, int);
#define NAME "mallocx"
#define ALLOCATE(size) mallocx(size, 0)
#define ALIGNED(size) mallocx(size, 12)
#define RESIZE(block, size) rallocx(block, size, 0)
#define FREE(block, size) sdallocx(block, size, 0)
#elif defined(TCMALLOC)
void *tc_malloc(Size), *tc_memalign(Size, Size), *tc_realloc(void*, Size), tc_free_sized(void*, Size);
#define NAME "tc_malloc"
#define ALLOCATE tc_malloc
#define ALIGNED(size) tc_memalign(4096, size)
#define RESIZE tc_realloc
#define FREE tc_free_sized
#elif defined(MIMALLOC)
void *mi_malloc(Size), *mi_calloc_aligned(Size, Size, Size), *mi_realloc(void*, Size),
    mi_free_size(void*, Size);
void *mi_heap_new(void), *mi_heap_malloc_aligned(void*, Size, Size), mi_heap_destroy(void*);
#define NAME "mi_malloc"
#define ALLOCATE mi_malloc
#define ALIGNED(size) mi_calloc_aligned(2, size / 2, 4096)
#define RESIZE mi_realloc
#define FREE mi_free_size
#else
void *scalable_malloc(Size), *scalable_realloc(void*, Size), scalable_free(void*);
int scalable_posix_memalign(void**, Size, Size);
#define NAME "scalable_malloc"
#define ALLOCATE scalable_malloc
#define ALIGNED(size)                            \
  ({                                             \
    void* block;                                 \
    scalable_posix_memalign(&block, 4096, size); \
  })
#define RESIZE scalable_realloc
#define FREE(block, size) scalable_free(block)
#endif

#define TIMES(count) for (int i = 0; i < count; ++i)

void frees(void) { TIMES(1000) FREE(ALLOCATE(1000), 1000); }
void leaks(void) { TIMES(100) ALIGNED(10000); }
void grows(void) { TIMES(100) RESIZE(ALLOCATE(1000), 9000); }

void by_handle(void* (*allocate)(Size, int)) { TIMES(1000) FREE(allocate(1000, 0), 1000); }

void mixes(void) {
  TIMES(500) free(ALLOCATE(1000));
  TIMES(500) FREE(malloc(1000), 1000);
}

#ifdef MIMALLOC
void destroys(void* heap) {
  TIMES(100) mi_heap_malloc_aligned(heap, 10000, 4096);
  mi_heap_destroy(heap);
}
#endif

int uses_own_interface(void) {
  frees();
  leaks();
  grows();
  return 0;
}

int main(void) {
  uses_own_interface();
  by_handle(dlsym(dlopen(LIBRARY, RTLD_NOW), NAME));
  mixes();
#ifdef MIMALLOC
  destroys(mi_heap_new());
#endif
}
