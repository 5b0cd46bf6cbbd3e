// Computes a little and writes a lot. Prints the CPU time that the writing took, and the wall time within
// pwrite.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "planted.h"

NAMED void compute(void) { burn(0.3); }

static double wall;

NAMED int write_checkpoint(void) {
  static char block[1 << 20];
  const int file = open("checkpoint", O_WRONLY | O_CREAT, 0600);
  const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.8;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end) {
    wall -= seconds_on(CLOCK_MONOTONIC);
    if (pwrite(file, block, sizeof block, 0) < 0) return 1;
    wall += seconds_on(CLOCK_MONOTONIC);
  }
  return close(file);
}

int main(void) {
  compute();
  const double cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  if (write_checkpoint() != 0) return 1;
  printf("%f %f\n", seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu, wall);
}
