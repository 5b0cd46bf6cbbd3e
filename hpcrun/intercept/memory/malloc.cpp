// The C library's allocating functions, in front of whichever library provides them.
#include <malloc.h>

#include <cstdlib>
#include <type_traits>

#include "hpcrun/intercept/memory/heap.hpp"
#include "hpcrun/intercept/next.hpp"

using namespace plumbline::run;

// clang-format off
#define FUNCTIONS(EACH)                                                                            \
  EACH(malloc, void*, size_t) EACH(calloc, void*, size_t, size_t) EACH(free, void, void*)          \
  EACH(realloc, void*, void*, size_t) EACH(reallocarray, void*, void*, size_t, size_t)             \
  EACH(aligned_alloc, void*, size_t, size_t) EACH(memalign, void*, size_t, size_t)                 \
  EACH(posix_memalign, int, void**, size_t, size_t) EACH(valloc, void*, size_t) EACH(pvalloc, void*, size_t)
// clang-format on

// Until it is found, each has a stand-in that looks for it: the first call may come before any constructor.
#define DEFINE(name, Result, ...)                                                              \
  constinit std::atomic<Result (*)(__VA_ARGS__)> next_##name{[](auto... arguments) -> Result { \
    return find_functions() ? REAL(name)(arguments...) : std::type_identity_t<Result>();       \
  }};                                                                                          \
  [[maybe_unused]] constinit Label label_##name(#name);
#define REAL(name) next_##name.load(std::memory_order_relaxed)

namespace {

bool find_functions();
FUNCTIONS(DEFINE)

// All at once and early. Later, dlsym could come from within dlerror, whose message it frees.
bool find_functions() {
  // Before glibc 2.34, dlsym allocates, but can do without.
  static constinit thread_local bool is_looking = false;
  if (std::exchange(is_looking, true)) return false;
#define FIND(name, Result, ...) next_##name = reinterpret_cast<Result (*)(__VA_ARGS__)>(find_next(#name));
  FUNCTIONS(FIND)
  is_looking = false;
  return true;
}

// A sanitizer's allocator comes before ours, but tells of each block.
bool ask_sanitizer_to_tell() {
  using Install = int (*)(void (*)(void*, size_t), void (*)(void*));
  const auto install =
      reinterpret_cast<Install>(libc_dlsym()(RTLD_DEFAULT, "__sanitizer_install_malloc_and_free_hooks"));
  if (!install) dlerror();
  return install && install([](void* address,
                               size_t size) { heap::allocated(label_malloc, size, [&] { return address; }); },
                            [](void* address) { heap::freed(address); }) != 0;
}

[[gnu::constructor]] void start_counting_malloc() {
  find_functions();
  const auto first =
      Library::find([](const Library& library) { return library.definition("malloc") != nullptr; });
  if (first && !is_our_code(first->definition("malloc")) && !ask_sanitizer_to_tell()) {
    plumbline_services.note(
        "The allocator is built into the executable, where MEMORY cannot see it, so calls of malloc are not "
        "counted. Link the allocator as a shared library.");
  }
}

}  // namespace

PLUMBLINE_EXPORT void* malloc(size_t size) noexcept {
  return heap::allocated(label_malloc, size, [&] { return REAL(malloc)(size); });
}

PLUMBLINE_EXPORT void* calloc(size_t count, size_t size) noexcept {
  return heap::allocated(label_calloc, count * size, [&] { return REAL(calloc)(count, size); });
}

PLUMBLINE_EXPORT void* realloc(void* old, size_t size) noexcept {
  return heap::resized(label_realloc, old, size, [&] { return REAL(realloc)(old, size); });
}

PLUMBLINE_EXPORT void* reallocarray(void* old, size_t count, size_t size) noexcept {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total)) total = SIZE_MAX;
  return heap::resized(label_reallocarray, old, total, [&] { return REAL(reallocarray)(old, count, size); });
}

PLUMBLINE_EXPORT void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return heap::allocated(label_aligned_alloc, size, [&] { return REAL(aligned_alloc)(alignment, size); });
}

PLUMBLINE_EXPORT void* memalign(size_t alignment, size_t size) noexcept {
  return heap::allocated(label_memalign, size, [&] { return REAL(memalign)(alignment, size); });
}

PLUMBLINE_EXPORT int posix_memalign(void** address, size_t alignment, size_t size) noexcept {
  int error = 0;
  heap::allocated(label_posix_memalign, size, [&] {
    error = REAL(posix_memalign)(address, alignment, size);
    return error == 0 ? *address : nullptr;
  });
  return error;
}

PLUMBLINE_EXPORT void* valloc(size_t size) noexcept {
  return heap::allocated(label_valloc, size, [&] { return REAL(valloc)(size); });
}

PLUMBLINE_EXPORT void* pvalloc(size_t size) noexcept {
  return heap::allocated(label_pvalloc, size, [&] { return REAL(pvalloc)(size); });
}

PLUMBLINE_EXPORT void free(void* address) noexcept {
  heap::freed(address);
  REAL(free)(address);
}
