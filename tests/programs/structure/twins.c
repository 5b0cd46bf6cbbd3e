// Two functions with the same code, and a function with two names. LINKAGE comes from the command line.
#include <stdio.h>

#define BODY                                \
  double x = 0;                             \
  for (long i = 0; i < steps; i++) {        \
    x = x * 0.5 + 1;                        \
    if (x > 3) printf("%g at %ld\n", x, i); \
  }                                         \
  return x;

__attribute__((noinline)) LINKAGE double cool(long steps) { BODY }

__attribute__((noinline)) LINKAGE double heat(long steps) { BODY }

__attribute__((noinline)) double stir(long steps) { return steps * 1.25; }
double mix(long steps) __attribute__((alias("stir")));
double weakly(long steps) __attribute__((weak, alias("stir")));

__attribute__((noinline)) double blend(long steps) { return stir(steps); }

int main(int argc, char** argv) {
  if (argv[1][0] == 'c') printf("cooled to %g\n", cool(50000000L * argc));
  if (argv[1][0] == 'h') printf("heated to %g\n", heat(50000000L * argc));
}
