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

static inline __attribute__((always_inline)) void burn(double seconds) {
  volatile uint64_t state = 1;
  for (const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
       seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;) {
    uint64_t x = state;
    CHURN(x, 50000);
    state = x;
  }
}
