/* An MPI of one rank, for interfaces that Debian does not have. It aborts if it is asked about a bad type.
 *   -DSTANDARD=N  version N of MPI 5's interface. Like Open MPI's, it also has that family's names.
 *   otherwise     MPICH's. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef STANDARD
typedef uintptr_t Handle;
enum { kWorld = 0x101, kDouble = 0x214, kByte = 0x247 };
typedef struct {
  int source, tag, error, unused[3], cancelled, bytes;
} Status;

char ompi_mpi_comm_world[512];
static Status sent[2];

int PMPI_Abi_get_version(int* major, int* minor) { return *major = STANDARD, *minor = 0; }
int PMPI_Test_cancelled(const Status* status, int* flag) { return *flag = status->cancelled, 0; }
int PMPI_Get_elements_c(const Status* status, Handle type, int64_t* count) {
  if (type != kByte) abort();
  return *count = status->bytes, 0;
}
int MPI_Send(void* data, int count, Handle type, int to, int tag, Handle communicator) {
  if (to == 0) sent[tag] = (Status){.tag = tag, .bytes = 8 * count};
  return 0;
}
int MPI_Irecv(void* data, int count, Handle type, int from, int tag, Handle communicator, Handle* request) {
  static Handle next = 1;
  return *request = next++ << 32, 0;
}
int MPI_Waitall(int count, Handle* requests, Status* statuses) {
  if (statuses) memcpy(statuses, sent, sizeof sent);
  return requests[0] = requests[1] = 0x180, 0;
}
#else
typedef int Handle;
enum { kWorld = 0x44000000, kDouble = 0x4c00080b };
int MPIR_Dup_fn(void) { return 0; }
#endif

static int of_world(Handle communicator, int* answer, int value) {
  if (communicator != kWorld) abort();
  return *answer = value, 0;
}

int PMPI_Init(void) { return 0; }
int MPI_Init(void) { return 0; }
int PMPI_Comm_rank(Handle communicator, int* rank) { return of_world(communicator, rank, 0); }
int PMPI_Comm_size(Handle communicator, int* size) { return of_world(communicator, size, 1); }
int PMPI_Comm_test_inter(Handle communicator, int* flag) { return of_world(communicator, flag, 0); }
int PMPI_Comm_group(Handle communicator, Handle* group) { return *group = 7, 0; }
int PMPI_Group_size(Handle group, int* size) { return *size = 1, 0; }
int PMPI_Type_size_x(Handle type, int64_t* size) {
  if (type != kDouble) abort();
  return *size = 8, 0;
}
int PMPI_Type_size_c(Handle type, int64_t* size) { return PMPI_Type_size_x(type, size); }

#define UNUSED(name) \
  int PMPI_##name(void) { abort(); }
UNUSED(Comm_remote_group)
UNUSED(Group_translate_ranks)
UNUSED(Group_free)
UNUSED(Topo_test)
UNUSED(Cartdim_get)
UNUSED(Graph_neighbors_count)
UNUSED(Dist_graph_neighbors_count)
