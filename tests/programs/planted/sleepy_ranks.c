// Each rank computes, sleeps, and waits in MPI for the other, and prints its time in MPI and in all.
// With an argument, rank 0 also runs that command.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "planted.h"

NAMED void solve(void) { burn(0.5); }

int main(int argc, char** argv) {
  const double start = seconds_on(CLOCK_MONOTONIC);
  int rank = 0;
  MPI_Init(&argc, &argv);
  double in_mpi = seconds_on(CLOCK_MONOTONIC) - start;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  solve();
  usleep(rank == 0 ? 1500000 : 500000);
  if (argc > 1 && rank == 0 && system(argv[1]) != 0) return 1;
  in_mpi -= seconds_on(CLOCK_MONOTONIC);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  const double end = seconds_on(CLOCK_MONOTONIC);
  printf("%f %f\n", in_mpi + end, end - start);
}
