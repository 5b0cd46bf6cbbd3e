/* Prints which of MPI's functions it finds, by weak references and by dlsym, and calls the barriers among
 * them. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#define WEAK(name) __attribute__((weak)) int name();
#define SHOW(name) \
  printf(#name " %d %d %d\n", name != 0, dlsym(RTLD_DEFAULT, #name) != 0, dlsym(RTLD_NEXT, #name) != 0);
#define NAMES(DO) \
  DO(MPI_Init) DO(MPI_Abort) DO(MPI_Barrier) DO(PMPI_Barrier) DO(MPI_Bcast_c) DO(mpi_send_f08ts_)

NAMES(WEAK)
WEAK(MPI_Finalize)

int (*table[])() = {MPI_Barrier, MPI_Bcast_c};

int main(void) {
  NAMES(SHOW)
  printf("table %d %d\n", table[0] != 0, table[1] != 0);
  printf("error %d\n", !dlsym(RTLD_DEFAULT, "MPI_Bcast_c") && dlerror());
  if (!MPI_Init) return 0;
  int (*by_name)() = dlsym(RTLD_DEFAULT, "MPI_Barrier");
  void* world = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
  printf("same %d\n", by_name == MPI_Barrier && table[0] == MPI_Barrier);
  MPI_Init(0, 0);
  MPI_Barrier(world);
  table[0](world);
  by_name(world);
  dlerror();
  return MPI_Finalize();
}
