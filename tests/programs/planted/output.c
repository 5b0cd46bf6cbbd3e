// Computes a little and writes a lot. Prints the CPU time and the wall time that the writing took.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "planted.h"

NAMED void compute(void) { burn(0.3); }

NAMED int write_checkpoint(void) {
  static char block[1 << 20];
  const int file = open("checkpoint", O_WRONLY | O_CREAT, 0600);
  const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.8;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end) {
    if (pwrite(file, block, sizeof block, 0) < 0) return 1;
  }
  return close(file);
}

int main(void) {
  compute();
  const double cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  const double wall = seconds_on(CLOCK_MONOTONIC);
  if (write_checkpoint() != 0) return 1;
  printf("%f %f\n", seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu, seconds_on(CLOCK_MONOTONIC) - wall);
}
