// Two OpenMP threads that have equal totals, and take turns at keeping each other waiting.
#include <omp.h>

#include "planted.h"

NAMED void guilty(void) { burn(0.04); }
NAMED void innocent(void) { burn(0.02); }

int main(int argc, char** argv) {
  const char* mode = argv[argc - 1];
#pragma omp parallel num_threads(2)
  for (int step = 0; step < 30; ++step) {
    const int is_late = step % 2 == omp_get_thread_num();
    if (is(mode, "single")) {
      // The other thread comes first, and so takes it.
      innocent();
      if (is_late) burn(0.002);
#pragma omp single
      guilty();
      continue;
    }
    if (is_late || is(mode, "healthy")) guilty();
    innocent();
#pragma omp barrier
  }
}
