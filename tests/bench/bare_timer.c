// The least that timing a ping-pong can cost: preloaded, it reads the processor's counter around each call.
#include <mpi.h>

static volatile unsigned long long total;

static unsigned long long counter(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  unsigned long long count;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
#endif
}

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm group) {
  const unsigned long long start = counter();
  const int result = PMPI_Send(data, count, type, to, tag, group);
  total += counter() - start;
  return result;
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm group,
             MPI_Status* status) {
  const unsigned long long start = counter();
  const int result = PMPI_Recv(data, count, type, from, tag, group, status);
  total += counter() - start;
  return result;
}
