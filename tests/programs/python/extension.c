// Compiled code for the scripts beside it, which call it through ctypes.
#include "../burn.h"

__attribute__((noipa)) void compute(double seconds) { burn(seconds); }

__attribute__((noipa)) void call_back(void (*function)(void)) {
  function();
  __asm__ volatile("");  // No tail call.
}

void in_team(double seconds) {
#pragma omp parallel num_threads(2)
  compute(seconds);
}
