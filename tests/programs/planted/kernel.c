// Spends its time in the kernel, in the way that the argument names, and prints its system time.
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "planted.h"

enum { kBytes = 40 << 20 };

static char* volatile kept;

NAMED void fill(int frees) {
  if (!kept) kept = malloc(kBytes);
  for (long at = 0; at < kBytes; at += 64) kept[at] = 1;
  if (frees) free(kept), kept = NULL;
}

NAMED void scribble(int file) {
  for (int i = 0; i < 10000; ++i) {
    if (pwrite(file, "12345678", 8, i) != 8) exit(1);
  }
}

NAMED void poll_politely(void) {
  for (int i = 0; i < 10000; ++i) sched_yield();
}

int main(int argc, char** argv) {
  const char* mode = argv[argc - 1];
  const int file = open("scribbles", O_WRONLY | O_CREAT, 0600);
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < 2) {
    if (is(mode, "faults") || is(mode, "healthy")) fill(is(mode, "faults"));
    if (is(mode, "writes")) scribble(file);
    if (is(mode, "yields")) poll_politely();
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%f\n", usage.ru_stime.tv_sec + 1e-6 * usage.ru_stime.tv_usec);
}
