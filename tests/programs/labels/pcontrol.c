#include <mpi.h>

#include "../planted/planted.h"

NAMED void seen(void) { burn(0.2); }
NAMED void unseen(void) { burn(0.2); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Pcontrol(0);
  MPI_Pcontrol(2);
  unseen();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(1);
  MPI_Pcontrol(-1, "another tool's region");
  seen();
  return MPI_Finalize();
}
