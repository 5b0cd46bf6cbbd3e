// Phases with known costs. Each rank sets up for 0.4 s, and then solves in four visits, of 0.1 s on rank 0
// and 0.2 s on rank 1. A second thread works for 0.1 s at the end.
#define _GNU_SOURCE
#include <mpi.h>
#include <prof.h>
#include <pthread.h>

#include "planted.h"

NAMED void kernel(double seconds) { burn(seconds); }

NAMED void wrapper(double seconds) {
  burn(seconds / 2);
  kernel(seconds / 2);
}

NAMED void set_up(void) { kernel(0.4); }

NAMED void solve(int rank) {
  wrapper(0.1 * (rank + 1));  // calls the wrapper
  MPI_Barrier(MPI_COMM_WORLD);
}

NAMED void* write_out(void* unused) {
  pthread_setname_np(pthread_self(), "wrïter");
  burn(0.1);
  return unused;
}

int main(int argc, char** argv) {
  int rank = 0, level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  prof_region_begin("set-up");
  set_up();
  MPI_Barrier(MPI_COMM_WORLD);
  prof_region_end();
  for (int step = 0; step < 4; ++step) {
    prof_region_begin("solve");
    solve(rank);
    prof_region_end();
  }
  pthread_t writer;
  pthread_create(&writer, NULL, write_out, NULL);
  pthread_join(writer, NULL);
  MPI_Finalize();
}
