// Starts a worker process for each argument after the first, which burns that many milliseconds. The first
// says how: by `fork`, by `exec`, or one after the other in `turns`.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "planted.h"

NAMED void work(const char* milliseconds) { burn(atoi(milliseconds) / 1000.0); }

int main(int argc, char** argv) {
  if (is(argv[1], "worker")) return work(argv[2]), 0;
  for (int i = 2; i < argc; ++i) {
    if (fork() == 0) {
      if (is(argv[1], "exec")) execl(argv[0], argv[0], "worker", argv[i], NULL);
      return work(argv[i]), 0;
    }
    if (is(argv[1], "turns")) wait(NULL);
  }
  while (wait(NULL) > 0) continue;
}
