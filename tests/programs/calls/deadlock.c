/* Rank 0 makes the call in its first argument, which rank 1 never answers. After a second, it prints how long
 * it has waited, and is sent the signal in its second argument. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../burn.h"

static _Atomic double start;

static void* end_the_job(void* signal) {
  while (start == 0) usleep(1000);
  sleep(1);
  printf("%f\n", seconds_on(CLOCK_MONOTONIC) - start);
  fflush(stdout);
  kill(getpid(), atoi(signal));
  return NULL;
}

int main(int argc, char** argv) {
  int rank, value = 0;
  pthread_t thread;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  while (rank == 1) pause();
  pthread_create(&thread, NULL, end_the_job, argv[2]);
  start = seconds_on(CLOCK_MONOTONIC);
  if (!strcmp(argv[1], "MPI_Recv")) MPI_Recv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (!strcmp(argv[1], "MPI_Ssend")) MPI_Ssend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  return MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}
