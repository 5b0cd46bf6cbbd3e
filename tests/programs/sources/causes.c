/* Spends known amounts of whatever its arguments name, each in a function of that name, and prints what
 * each really took by the kernel's own account. */
#include "../hazards/hazard.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static NOINLINE void user(void) { burn(1); }

static NOINLINE void kernel(void) {
  static char buffer[256 << 10];
  const int source = open("/dev/urandom", O_RDONLY);
  for (const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 1;
       seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;) {
    for (int count = 0; count < 20; ++count) CHECK(read(source, buffer, sizeof buffer) == sizeof buffer);
  }
}

static NOINLINE void user_half(void) { burn(0.007); }

static NOINLINE void kernel_half(int source) {
  static char buffer[256 << 10];
  for (const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.007;
       seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
    CHECK(read(source, buffer, sizeof buffer) == sizeof buffer);
}

/* User and system time by quick turns, 1 s of each. */
static NOINLINE void halves(void) {
  const int source = open("/dev/zero", O_RDONLY);
  for (int turn = 0; turn < 143; ++turn) user_half(), kernel_half(source);
}

/* Only a raw system call can block the sample signal. */
static NOINLINE void deaf(void) {
  const uint64_t all = ~(uint64_t)0;
  uint64_t before;
  CHECK(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all) == 0);
  burn(0.5);
  CHECK(syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof all) == 0);
}

static NOINLINE void disabling(void) { prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0); }

static NOINLINE void asleep(void) { CHECK(sleep(1) == 0); }

static NOINLINE void naps(void) {
  for (int count = 0; count < 300; ++count) CHECK(usleep(200) == 0);
}

static NOINLINE void faults(void) {
  const size_t page = getpagesize(), size = 20000 * page;
  char* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED);
  madvise(pages, size, MADV_NOHUGEPAGE);
  for (size_t at = 0; at < size; at += page) pages[at] = 1;
  munmap(pages, size);
}

static NOINLINE void* in_thread(void* argument) {
  faults();
  return argument;
}

static NOINLINE void in_child(void) { faults(); }

static NOINLINE void elsewhere(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
  if (fork() == 0) in_child(), _exit(0);
  CHECK(wait(NULL) > 0);
}

static NOINLINE void closing(void) {
  closefrom(3);
  burn(0.05);
}

static long steps_on_beat, steps_off_beat;

static NOINLINE void on_beat(double until) {
  while (seconds_on(CLOCK_MONOTONIC) < until) ++steps_on_beat;
}

static NOINLINE void off_beat(double until) {
  while (seconds_on(CLOCK_MONOTONIC) < until) ++steps_off_beat;
}

/* A quarter and three quarters of each millisecond. On a shared core the scheduler keeps time too, and may
 * give us more of one than of the other, so the steps say how it was. */
static NOINLINE void rhythm(void) {
  const double start = seconds_on(CLOCK_MONOTONIC);
  for (int beat = 0; beat % 100 != 0 || seconds_on(CLOCK_THREAD_CPUTIME_ID) < 2; ++beat) {
    on_beat(start + 0.001 * (beat + 0.25));
    off_beat(start + 0.001 * (beat + 1));
  }
  printf("on_beat %f\n", (double)steps_on_beat / (steps_on_beat + steps_off_beat));
}

static long switches(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*spend)(void);
  } kCauses[] = {{"user", user},     {"kernel", kernel},       {"asleep", asleep},      {"naps", naps},
                 {"faults", faults}, {"elsewhere", elsewhere}, {"closing", closing},    {"rhythm", rhythm},
                 {"halves", halves}, {"deaf", deaf},           {"disabling", disabling}};
  for (int word = 1; word < argc; ++word) {
    for (size_t cause = 0; cause < sizeof kCauses / sizeof *kCauses; ++cause) {
      if (strcmp(argv[word], kCauses[cause].name) != 0) continue;
      const double cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID), wall = seconds_on(CLOCK_MONOTONIC);
      const long before = switches();
      kCauses[cause].spend();
      printf("%s %f %f %ld\n", argv[word], seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu,
             seconds_on(CLOCK_MONOTONIC) - wall, switches() - before);
    }
  }
  return 0;
}
