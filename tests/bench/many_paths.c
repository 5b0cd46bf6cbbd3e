// many_paths SECONDS DEPTH: each step descends through 16 functions in a random order, so nearly every sample
// has a call path of its own.
#include <stdlib.h>
#include <time.h>

typedef unsigned long Step(unsigned long route, int depth);
extern Step* steps[16];

#define STEP(n)                                                              \
  __attribute__((noinline)) unsigned long f##n(unsigned long x, int depth) { \
    x = x * 6364136223846793005ul + 2 * n + 1;                               \
    if (depth > 0) return steps[x >> 60](x, depth - 1) + n + 1;              \
    for (int i = 0; i < 3000; i++) {                                         \
      x = x * 6364136223846793005ul + 1;                                     \
      __asm__ volatile("" : "+r"(x));                                        \
    }                                                                        \
    return x;                                                                \
  }
// clang-format off
STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7)
STEP(8) STEP(9) STEP(10) STEP(11) STEP(12) STEP(13) STEP(14) STEP(15)
Step* steps[16] = {f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15};
// clang-format on

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  unsigned long x = 0;
  while (clock() < atof(argv[1]) * CLOCKS_PER_SEC) {
    for (int i = 0; i < 200; i++) x = f0(x, atoi(argv[2]));
  }
  return 0;
}
