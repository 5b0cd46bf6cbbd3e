// Known costs for the views: a loop that the compiler vectorises (0.6 s) and one that it cannot (0.3 s), and
// a recursion that is deep (0.2 s).
#include "planted.h"

enum { kSize = 2047, kDepth = 300 };

static float x[kSize], y[kSize];
static volatile int size = kSize;

NAMED void scale(int n) {
  for (int i = 0; i < n; ++i) y[i] = 0.5f * y[i] + x[i];  // packed
}

NAMED void chain(int n) {
  for (int i = 1; i < n; ++i) y[i] = 0.5f * y[i - 1] + 1;  // scalar
}

NAMED void repeat(void (*kernel)(int), double seconds) {
  const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end) {
    for (int i = 0; i < 500; ++i) kernel(size);
  }
}

NAMED void descend(int depth) { depth > 0 ? descend(depth - 1) : burn(0.2); }

int main(void) {
  for (int i = 0; i < kSize; ++i) x[i] = 1;
  repeat(scale, 0.6);
  repeat(chain, 0.3);
  descend(kDepth);
}
