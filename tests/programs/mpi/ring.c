/* Each rank prints its rank and pid, and sends 8 bytes to the next. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char** argv) {
  int rank, size;
  double value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  printf("%d %d %d\n", rank, getpid(), getppid());
  MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, (rank + 1) % size, 0, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
