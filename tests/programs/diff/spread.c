// `solve` takes as many milliseconds as the argument says, evenly in 16 callees.
#include <stdlib.h>

#include "../planted/planted.h"

#define ALL(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define DEFINE(i) \
  __attribute__((noipa)) void kernel##i(double seconds) { burn(seconds); }
#define CALL(i) kernel##i(seconds / 16);

ALL(DEFINE)

NAMED void solve(double seconds) { ALL(CALL) }

int main(int argc, char** argv) {
  solve(atoi(argv[1]) / 1000.0);
  return argc != 2;
}
