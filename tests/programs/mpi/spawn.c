/* Spawns two workers, and then two more with MPI_Comm_spawn_multiple. Each prints its arguments, computes,
 * and sends to its sibling. Only the root's commands are valid, as MPI allows. */
#include <mpi.h>
#include <stdio.h>

#include "../burn.h"

__attribute__((noinline)) void crunch(void) { burn(0.1); }

static void work(int rank, char** argv, MPI_Comm parent) {
  double value = 0;
  printf("%s %s\n", argv[0], argv[1] ? argv[1] : "alone");
  crunch();
  MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Comm_disconnect(&parent);
}

static void manage(int rank, char* program) {
  char *programs[] = {program, program}, *first[] = {"a b", NULL}, *second[] = {"c", NULL};
  char** arguments[] = {first, second};
  int counts[] = {1, 1};
  MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
  MPI_Comm workers;
  MPI_Comm_spawn(rank == 0 ? program : (char*)8, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &workers,
                 MPI_ERRCODES_IGNORE);
  MPI_Comm_disconnect(&workers);
  MPI_Comm_spawn_multiple(2, rank == 0 ? programs : NULL, arguments, counts, infos, 0, MPI_COMM_WORLD,
                          &workers, MPI_ERRCODES_IGNORE);
  MPI_Comm_disconnect(&workers);
}

int main(int argc, char** argv) {
  int rank;
  MPI_Comm parent;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) {
    work(rank, argv, parent);
  } else {
    manage(rank, argc > 1 ? argv[1] : argv[0]);
  }
  return MPI_Finalize();
}
