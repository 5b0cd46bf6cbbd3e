#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <prof.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

volatile double sum;
void* volatile block;

__attribute__((noipa)) void work(long steps) {
  for (long i = 0; i < steps; ++i) sum = 1 + 1 / (sum + 1);
}

int main(int argc, char** argv) {
  int rank, value = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pthread_setname_np(pthread_self(), "solver");
  prof_start();
  block = malloc(1 << 20);
  for (int i = 0; i < 3; ++i) {
    prof_region_begin("step");
    work(4000000);
    MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
    MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    prof_region_end();
  }
  write(open("/dev/null", O_WRONLY), block, 100);
  free(block);
  prof_stop();
  MPI_Finalize();
}
