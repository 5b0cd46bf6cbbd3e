// Runs the loop that its argument names for a second.
#include <math.h>

#include "planted.h"

enum { kSize = 1001 };

double a[kSize], b[kSize], c[kSize];
volatile int size = kSize;
volatile double divisor = 3;

NAMED void axpy(int n) {
  for (int i = 0; i < n; ++i) a[i] = a[i] * 0.5 + b[i] * c[i];
}

NAMED void roots(int n) {
  for (int i = 0; i < n; ++i) a[i] = sqrt(b[i]);
}

NAMED void divide(int n, double by) {
  for (int i = 0; i < n; ++i) a[i] = b[i] / by;
}

// As the reference BLAS has it, for matrices of one row.
NAMED void dgemm_(int n) {
  for (int i = 0; i < n; ++i) c[0] += a[i] * b[i];
}

NAMED void sweeps(int n) {
#define SWEEP(k) \
  for (int i = 0; i < n; ++i) a[0] = a[0] * 0.5 + b[i] * (k)
  // clang-format off
  SWEEP(2);
  SWEEP(3);
  SWEEP(4);
  SWEEP(5);
  SWEEP(6);
  SWEEP(7);
  SWEEP(8);
  SWEEP(9);
  // clang-format on
}

int main(int argc, char** argv) {
  const char* mode = argv[argc - 1];
  const int which = is(mode, "axpy") + 2 * is(mode, "roots") + 3 * is(mode, "divide") + 4 * is(mode, "dgemm");
  for (int i = 0; i < kSize; ++i) b[i] = c[i] = i + 1;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < 1) {
    for (int i = 0; i < 1000; ++i) {
      if (which == 0) sweeps(size);
      if (which == 1) axpy(size);
      if (which == 2) roots(size);
      if (which == 3) divide(size, divisor);
      if (which == 4) dgemm_(size);
    }
  }
}
