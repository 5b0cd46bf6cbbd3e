/* With LIBRARY, an MPI of neither family, which dies if it is asked anything. Otherwise, its user. */
#include <stdlib.h>
#include <time.h>

int MPI_Init(int* argc, char*** argv);
int MPI_Sendrecv(long, long, long, long, long, long, long, long, long, long, long, long);

#ifdef LIBRARY
int MPI_Init(int* argc, char*** argv) { return 0; }
int PMPI_Init(int* argc, char*** argv) { return 0; }
int PMPI_Type_size_x(void) { abort(); }
int PMPI_Comm_rank(void) { abort(); }

int MPI_Sendrecv(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k,
                 long l) {
  while (clock() < CLOCKS_PER_SEC / 2) continue;
  return a + b + c + d + e + f + g + h + i + j + k + l;
}
#else
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  return MPI_Sendrecv(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) != 78;
}
#endif
