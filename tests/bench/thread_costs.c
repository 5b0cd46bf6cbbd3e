/* Prints the CPU time, in microseconds, of one `switch` between two threads on a core, or of one short
 * `thread`. With a second argument, each thread opens a task clock that sends no signal: the least that one
 * can cost. */
#define _GNU_SOURCE
#include <linux/perf_event.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { kRounds = 30000, kThreads = 3000 };

static int has_clocks;
static sem_t there, back;

static double microseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static int open_clock(void) {
  struct perf_event_attr clock = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof clock,
                                  .config = PERF_COUNT_SW_TASK_CLOCK,
                                  .sample_period = 5000000,
                                  .exclude_kernel = 1};
  return has_clocks ? syscall(SYS_perf_event_open, &clock, 0, -1, -1, 0) : -1;
}

static void* answer(void* unused) {
  open_clock();
  for (int i = 0; i < kRounds; ++i) sem_wait(&there), sem_post(&back);
  return unused;
}

static void* end_at_once(void* unused) {
  if (has_clocks) close(open_clock());
  return unused;
}

int main(int argc, char** argv) {
  has_clocks = argc > 2;
  open_clock();
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  sched_setaffinity(0, sizeof core, &core);

  pthread_t thread;
  const double start = microseconds();
  if (!strcmp(argv[1], "switch")) {
    pthread_create(&thread, NULL, answer, NULL);
    for (int i = 0; i < kRounds; ++i) sem_post(&there), sem_wait(&back);
    printf("%f\n", (microseconds() - start) / (2 * kRounds));
  } else {
    for (int i = 0; i < kThreads; ++i)
      pthread_create(&thread, NULL, end_at_once, NULL), pthread_join(thread, NULL);
    printf("%f\n", (microseconds() - start) / kThreads);
  }
}
