/* MPI jobs that hang in known ways, and some that are only slow. Each prints "ready" when it is about to. */
#include <mpi.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../burn.h"

#define NAMED __attribute__((noinline))

static int rank, size, value;

NAMED void receive_first(void) {
  MPI_Recv(&value, 1, MPI_INT, (rank + 1) % size, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* receives */
}

NAMED void wait_for_both(void) {
  MPI_Request requests[2];
  MPI_Irecv(&value, 1, MPI_INT, (rank + 1) % size, 8, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&rank, 1, MPI_INT, (rank + size - 1) % size, 9, MPI_COMM_WORLD, &requests[1]);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

NAMED void skip_collective(void) {
  MPI_Comm copy;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Barrier(copy);
  if (rank != 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, copy); /* reduces */
}

NAMED void take_semaphore(void) {
  sem_t never;
  sem_init(&never, 0, 0);
  sem_wait(&never); /* takes */
}

NAMED void converge(void) {
  for (volatile double error = 1; error > 0.5;) error = error * 0.5 + 0.5; /* never ends */
}

NAMED void compute(void) { burn(0.1); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) puts("ready"), fflush(stdout);
  const char* mode = argv[1];
  if (strcmp(mode, "receives") == 0) receive_first();
  if (strcmp(mode, "requests") == 0) wait_for_both();
  if (strcmp(mode, "skip") == 0) skip_collective();
  if (strcmp(mode, "semaphore") == 0 && rank == 1) take_semaphore();
  if (strcmp(mode, "loop") == 0 && rank == 1) converge();
  /* In these, all ranks but one are nearly always in the same call. */
  while (strncmp(mode, "slow", 4) == 0) {
    if (rank == 1) strcmp(mode, "slow-sleeper") == 0 ? (void)usleep(300000) : compute();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (strcmp(mode, "skip") != 0) MPI_Barrier(MPI_COMM_WORLD); /* meets */
  MPI_Finalize();
}
