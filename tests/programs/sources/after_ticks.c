/* after_ticks N: runs short threads that each start just after a tick, as they do on a contended core. Every
 * Nth starts just before one. Prints the CPU time that they used. */
#include "../hazards/hazard.h"

#include <pthread.h>

static double used;

static NOINLINE void* brief(void* unused) {
  burn(0.0008);
  used += seconds_on(CLOCK_THREAD_CPUTIME_ID);
  return unused;
}

static void wait_for_tick(void) {
  for (const double last = seconds_on(CLOCK_MONOTONIC_COARSE); seconds_on(CLOCK_MONOTONIC_COARSE) == last;)
    continue;
}

int main(int argc, char** argv) {
  struct timespec tick;
  CHECK(argc == 2 && clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0);
  for (int count = 1; count <= 400; ++count) {
    wait_for_tick();
    const double start = seconds_on(CLOCK_MONOTONIC) + 1e-9 * tick.tv_nsec - 0.0003;
    while (count % atoi(argv[1]) == 0 && seconds_on(CLOCK_MONOTONIC) < start) continue;
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, brief, NULL) == 0 && pthread_join(thread, NULL) == 0);
  }
  printf("%f\n", used);
}
