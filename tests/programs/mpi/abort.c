/* Rank 1 gives up, with the error code in its first argument. With a second, it does so in an error handler.
 */
#include <mpi.h>
#include <stdlib.h>

static int code;

__attribute__((noinline)) void give_up(void) { MPI_Abort(MPI_COMM_WORLD, code); /* here */ }

static void on_error(MPI_Comm* communicator, int* error, ...) { give_up(); }

int main(int argc, char** argv) {
  int rank;
  MPI_Errhandler handler;
  code = atoi(argv[1]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1 && argc > 2) MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  if (rank == 1) give_up();
  return MPI_Barrier(MPI_COMM_WORLD);
}
