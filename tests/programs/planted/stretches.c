// Three stretches of half a second each by the wall clock, while a second thread sleeps through all of them.
#include <pthread.h>
#include <unistd.h>

#include "planted.h"

static double start;

static inline __attribute__((always_inline)) void spin_until(double seconds) {
  while (seconds_on(CLOCK_MONOTONIC) < start + seconds) burn(0.001);
}

NAMED void early(void) { spin_until(0.5); }
NAMED void middle(void) { spin_until(1); }
NAMED void late(void) { spin_until(1.5); }

NAMED void* sleeper(void* unused) {
  usleep(1500000);
  return unused;
}

int main(void) {
  pthread_t thread;
  start = seconds_on(CLOCK_MONOTONIC);
  pthread_create(&thread, NULL, sleeper, NULL);
  early();
  middle();
  late();
  return pthread_join(thread, NULL);
}
