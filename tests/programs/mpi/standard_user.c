/* Sends itself 24 and 40 bytes, and nothing to MPI_PROC_NULL, with the constants of MPI 5's interface. */
int MPI_Init(), MPI_Send(), MPI_Irecv(), MPI_Waitall();

int main(void) {
  const long world = 0x101, doubles = 0x214;
  const int any_source = -1, any_tag = -2, null_process = -3;
  double data[5];
  long requests[2];
  MPI_Init(0, 0);
  for (int i = 0; i < 2; ++i) MPI_Irecv(data, 5, doubles, any_source, any_tag, world, &requests[i]);
  MPI_Send(data, 3, doubles, 0, 0, world);
  MPI_Send(data, 5, doubles, 0, 1, world);
  MPI_Send(data, 5, doubles, null_process, 0, world);
  return MPI_Waitall(2, requests, (void*)0);
}
