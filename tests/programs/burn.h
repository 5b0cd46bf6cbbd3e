/* Work of a known cost. It is counted in CPU time, so other load on the machine does not change it. */
#pragma once

#include <stdint.h>
#include <time.h>

/* A nanosecond or two a step. A macro, so that the time of `burn` is its own and not a callee's. */
#define CHURN(x, steps) \
  for (long step = 0; step < (steps); ++step) x ^= x << 13, x ^= x >> 7, x ^= x << 17

static inline __attribute__((always_inline)) uint64_t churn(uint64_t x, long steps) {
  CHURN(x, steps);
  return x;
}

static inline double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A virtual machine that stalls adds to the thread's CPU time but runs nothing, so a step counts for no more
 * than twenty times the usual. */
static inline __attribute__((always_inline)) void burn(double seconds) {
  const double longest_step = 0.002;
  volatile uint64_t state = 1;
  for (double last = seconds_on(CLOCK_THREAD_CPUTIME_ID); seconds > 0;) {
    uint64_t x = state;
    CHURN(x, 50000);
    state = x;
    const double time = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    seconds -= time - last < longest_step ? time - last : longest_step;
    last = time;
  }
}
