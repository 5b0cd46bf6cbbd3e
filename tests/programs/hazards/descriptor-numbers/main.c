#include "../hazard.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static void* idle(void* argument) {
  pause();
  return argument;
}

/* Each bit of `route` picks one of two call sites, so that every route is a new path. */
static NOINLINE uint64_t wander(uint64_t route, int depth) {
  if (depth == 0) return churn(route, 100000);
  return route & 1 ? wander(route >> 1, depth - 1) + 1 : wander(route >> 2, depth - 1) * 3;
}

static NOINLINE void with_none_left(void) {
  for (uint64_t route = 1; route % 256 != 0 || seconds_on(CLOCK_THREAD_CPUTIME_ID) < 0.6;)
    route = churn(route, 1), wander(route, 200);
}

int main(void) {
  for (int count = 0; count < 8; ++count) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, idle, NULL) == 0);
    printf("%d ", open("/dev/null", O_RDONLY));
  }
  struct stat status;
  for (int number = 3; number < 1024; ++number) {
    if (fstat(number, &status) == 0 && !S_ISREG(status.st_mode) && fcntl(number, F_GETFD) >= 0)
      printf("(%d) ", number);
  }
  int last = 0;
  for (int next; (next = open("/dev/null", O_RDONLY)) >= 0; last = next) CHECK(last == 0 || next == last + 1);
  printf("up to %d\n", last);
  with_none_left();
  return 0;
}
