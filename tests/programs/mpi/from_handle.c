/* Takes Open MPI's functions from the library's handle, as Julia and ctypes do. It tries the library first.
 */
#include <dlfcn.h>

int main(void) {
  void* trial = dlopen("libmpi.so", RTLD_LAZY);
  if (!trial || !dlsym(trial, "MPI_Barrier") || dlsym(trial, "MPI_Bcast_z") || !dlerror()) return 1;
  dlclose(trial);

  void* mpi = dlopen("libmpi.so", RTLD_LAZY);
  int (*init)(int*, char***) = dlsym(mpi, "MPI_Init");
  int (*barrier)(void*) = dlsym(mpi, "MPI_Barrier");
  int (*finalize)(void) = dlsym(mpi, "MPI_Finalize");
  void* world = dlsym(mpi, "ompi_mpi_comm_world");
  if (dlerror()) return 2;
  init(0, 0);
  for (int i = 0; i < 100; ++i) barrier(world);
  return finalize();
}
