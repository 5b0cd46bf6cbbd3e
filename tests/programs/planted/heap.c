// At the heap's peak, `table` holds 64 MiB and `keep` 8 MiB. `cycle` allocates most in all, and holds nothing
// then. With an argument, the process is killed at its end.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "planted.h"

enum { kMiB = 1 << 20 };
static void* volatile block;

NAMED void cycle(int times) {
  for (int i = 0; i < times; ++i) free(block = malloc(kMiB));
}

NAMED void* keep(void) { return block = malloc(8 * kMiB); }

NAMED void table(void) {
  block = malloc(64 * kMiB);
  usleep(300000);
  free(block);
}

NAMED void small(void) {
  for (int i = 0; i < 1000000; ++i) free(block = malloc(i % 2 * 24));
}

int main(int argc, char** argv) {
  cycle(200);
  void* kept = keep();
  usleep(300000);
  table();
  free(kept);
  cycle(300);
  small();
  usleep(300000);
  if (argc > 1) raise(SIGKILL);
  return !argv;
}
