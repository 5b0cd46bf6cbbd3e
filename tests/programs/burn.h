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

/* Deals out steps until `seconds` of the thread's time are spent. It reads the clock seldom: each reading
 * lets the scheduler take the core away just before a tick, and a thread that meets no tick gets no sample.
 */
typedef struct {
  double seconds, start;
  long shortest, done;
} Pace;

static inline __attribute__((always_inline)) Pace pace_for(double seconds, long shortest_round) {
  const Pace pace = {seconds, seconds_on(CLOCK_THREAD_CPUTIME_ID), shortest_round, 0};
  return pace;
}

/* 0 at the end. A round covers at most a third of what is left, so only a machine that falls to a third of
 * its speed can make it overshoot by more than the shortest round. */
static inline __attribute__((always_inline)) long next_round(Pace* pace) {
  const double spent = pace->done ? seconds_on(CLOCK_THREAD_CPUTIME_ID) - pace->start : 0;
  if (spent >= pace->seconds) return 0;
  const double third = spent > 0 ? pace->done / spent * (pace->seconds - spent) / 3 : 0;
  const long steps = pace->shortest + (long)(third < 4.0 * pace->done ? third : 4.0 * pace->done);
  pace->done += steps;
  return steps;
}

static inline __attribute__((always_inline)) void burn(double seconds) {
  volatile uint64_t state = 1;
  Pace pace = pace_for(seconds, 20000);
  for (long steps; (steps = next_round(&pace)) > 0;) {
    uint64_t x = state;
    CHURN(x, steps);
    state = x;
  }
}
