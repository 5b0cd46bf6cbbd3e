/* Starts threads that work, and meanwhile opens every descriptor that it may. Prints how many that was. */
#include "../hazards/hazard.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>

enum { kThreads = 40 };
static pthread_barrier_t all_started;

static NOINLINE void* work(void* unused) {
  pthread_barrier_wait(&all_started);
  burn(0.025);
  return unused;
}

int main(void) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&all_started, NULL, kThreads + 1);
  for (int i = 0; i < kThreads; ++i) CHECK(pthread_create(&threads[i], NULL, work, NULL) == 0);
  int count = 0;
  while (open("/dev/null", O_RDONLY) >= 0) ++count;
  pthread_barrier_wait(&all_started);
  for (int i = 0; i < kThreads; ++i) CHECK(pthread_join(threads[i], NULL) == 0);
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
  printf("%d of %ld\n", count, (long)limit.rlim_cur);
}
