/* With BINDINGS, mpi_f08 as MPICH has it since 4.1: in a library of its own, which also holds MPI_IN_PLACE.
 * Otherwise its user, which gathers 80 bytes in place, and so need not give a valid send type. */
extern int IN_PLACE;
int MPI_Init(), mpi_allgather_f08ts_();

#ifdef BINDINGS
int IN_PLACE;
int mpi_allgather_f08ts_(void** sent, int* count, int* type, void** received, int* received_count,
                         int* received_type, int* communicator, int* error) {
  if (error) *error = 0;
  return *sent != &IN_PLACE;
}
#else
int main(void) {
  double all[10];
  void *sent = &IN_PLACE, *received = all;
  int count = 10, unset = 12345, doubles = 0x4c00080b, world = 0x44000000;
  MPI_Init(0, 0);
  return mpi_allgather_f08ts_(&sent, &count, &unset, &received, &count, &doubles, &world, (int*)0);
}
#endif
