// Three parallel regions in one function, whose costs are the arguments.
#include <stdlib.h>

#include "touch.h"

int main(int argc, char** argv) {
  const long first = atol(argv[1]), second = atol(argv[2]), third = atol(argv[3]);
  // An edit goes here.
#pragma omp parallel
  TOUCH(first);
#pragma omp parallel
  TOUCH(second);
#pragma omp parallel
  TOUCH(third);
  return argc != 4;
}
