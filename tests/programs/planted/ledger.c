// Spends its wall time in the ways that its arguments name, 1 s on each.
#include "../hazards/hazard.h"

#include <prof.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "planted.h"

NAMED void compute(void) { burn(1); }

NAMED void while_paused(void) {
  prof_stop();
  burn(1);
  prof_start();
}

// No name on this stack tells that the thread waits.
NAMED void in_raw_futex(void) {
  static int never;
  for (const double end = seconds_on(CLOCK_MONOTONIC) + 1; seconds_on(CLOCK_MONOTONIC) < end;)
    syscall(SYS_futex, &never, 0, 0, &(struct timespec){0, 100000000}, NULL, 0);
}

NAMED void deadlock(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  alarm(2);
  pthread_mutex_lock(&lock);
  pthread_mutex_lock(&lock);
}

static void* rival(void* unused) {
  compute();
  return unused;
}

// Three threads on one core: they wait for it for twice as long as they run.
NAMED void crowded(void) {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  CHECK(sched_setaffinity(0, sizeof core, &core) == 0);
  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) CHECK(pthread_create(&threads[i], NULL, rival, NULL) == 0);
  compute();
  for (int i = 0; i < 2; ++i) CHECK(pthread_join(threads[i], NULL) == 0);
}

// Many distinct call paths, which make a large measurement file.
NAMED uint64_t wander(uint64_t route, int depth) {
  if (depth == 0) return churn(route, 50000);
  return route & 1 ? wander(route >> 1, depth - 1) + 1 : wander(route >> 2 | route << 62, depth - 1) * 3;
}

NAMED void paths(void) {
  volatile uint64_t sum = 0;
  for (uint64_t route = 1; seconds_on(CLOCK_THREAD_CPUTIME_ID) < 1;)
    sum += wander(route = churn(route, 1), 400);
}

int main(int argc, char** argv) {
  for (int word = 1; word < argc; ++word) {
    if (is(argv[word], "compute")) compute();
    if (is(argv[word], "paused")) while_paused();
    if (is(argv[word], "asleep")) sleep(1);
    if (is(argv[word], "futex")) in_raw_futex();
    if (is(argv[word], "deadlock")) deadlock();
    if (is(argv[word], "crowded")) crowded();
    if (is(argv[word], "paths")) paths();
    if (is(argv[word], "killed")) raise(SIGKILL);
  }
}
