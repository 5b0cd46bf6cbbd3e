// short_faults THREADS AT_ONCE PAGES: each thread touches PAGES new pages in `early`, and three times as many
// in `late`. With a fourth argument, the threads are still alive when the process ends.
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static long pages;
static int stays;
static pthread_barrier_t begun, done;

static inline __attribute__((always_inline)) void touch(long count) {
  const long page = sysconf(_SC_PAGESIZE);
  volatile char* memory =
      mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void*)memory, count * page, MADV_NOHUGEPAGE);
  for (long i = 0; i < count; i++) memory[i * page] = 1;
  munmap((void*)memory, count * page);
}

__attribute__((noipa)) void early(void) { touch(pages); }
__attribute__((noipa)) void late(void) { touch(3 * pages); }

static void* work(void* unused) {
  pthread_barrier_wait(&begun);
  early();
  late();
  pthread_barrier_wait(&done);
  while (stays) pause();
  return unused;
}

int main(int argc, char** argv) {
  const int at_once = atoi(argv[2]);
  pthread_t threads[at_once];
  pages = atol(argv[3]);
  stays = argc > 4;
  pthread_barrier_init(&begun, NULL, at_once);
  pthread_barrier_init(&done, NULL, at_once + 1);
  for (int left = atoi(argv[1]); left > 0; left -= at_once) {
    for (int i = 0; i < at_once; i++) pthread_create(&threads[i], NULL, work, NULL);
    pthread_barrier_wait(&done);
    for (int i = 0; i < at_once && !stays; i++) pthread_join(threads[i], NULL);
  }
}
