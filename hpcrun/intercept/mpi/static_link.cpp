// The archive for programs that have MPI linked in, where no preloaded library can stand in front of it. The
// linker's --wrap sends their calls here, and they go on to prof-run's wrappers, or straight to MPI in a run
// without prof-run. --gc-sections drops the functions that are not called, so MPI need not have them all.
#include "hpcrun/intercept/mpi/static_link.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstring>

// What library.cpp asks for. The first are in every MPI; the others are there if the program needs them.
// clang-format off
#define NEEDED(NAME)                                                                                        \
  NAME(PMPI_Type_size_x) NAME(PMPI_Comm_rank) NAME(PMPI_Comm_size) NAME(PMPI_Comm_test_inter)               \
  NAME(PMPI_Comm_group) NAME(PMPI_Comm_remote_group) NAME(PMPI_Group_size) NAME(PMPI_Group_translate_ranks) \
  NAME(PMPI_Group_free) NAME(PMPI_Topo_test) NAME(PMPI_Cartdim_get) NAME(PMPI_Graph_neighbors_count)        \
  NAME(PMPI_Dist_graph_neighbors_count)
#define OPTIONAL(NAME)                                                                                      \
  NAME(MPI_F_STATUS_IGNORE) NAME(MPI_F_STATUSES_IGNORE) NAME(MPI_F08_STATUS_IGNORE)                         \
  NAME(MPI_F08_STATUSES_IGNORE) NAME(MPIR_Process) NAME(MPIR_F_MPI_IN_PLACE) NAME(MPIR_F08_MPI_IN_PLACE)    \
  NAME(mpirinitf_) NAME(ompi_mpi_comm_world) NAME(ompi_mpi_comm_null) NAME(ompi_mpi_datatype_null)          \
  NAME(ompi_mpi_op_no_op) NAME(mpi_fortran_in_place_) NAME(PMPI_Comm_f2c) NAME(PMPI_Type_f2c)               \
  NAME(PMPI_Request_f2c) NAME(PMPI_Win_f2c) NAME(PMPI_Op_f2c) NAME(PMPI_Comm_get_parent)                   \
  NAME(PMPI_Info_get) NAME(ompi_mpi_info_null) NAME(PMPI_Abi_get_version)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): they are names.
#define DECLARE(symbol) extern "C" [[gnu::visibility("default")]] char symbol[];
#define DECLARE_WEAK(symbol) extern "C" [[gnu::visibility("default"), gnu::weak]] char symbol[];
// NOLINTEND(bugprone-macro-parentheses)
NEEDED(DECLARE)
OPTIONAL(DECLARE_WEAK)

namespace {

// As many arguments as travel in registers anywhere. A tail call leaves the rest where they are.
using Function = int (*)(long, long, long, long, long, long, long, long);

void* find_linked(const char* name) {
#define COMPARE(symbol) \
  if (std::strcmp(name, #symbol) == 0) return symbol;
  NEEDED(COMPARE)
  OPTIONAL(COMPARE)
  return nullptr;
}

Function choose(const char* symbol, Function real) {
  const auto bind = reinterpret_cast<decltype(&plumbline_bind_linked_mpi_1)>(
      dlsym(RTLD_DEFAULT, "plumbline_bind_linked_mpi_1"));
  if (!bind) dlerror();
  void* wrapper = bind ? bind(symbol, reinterpret_cast<void*>(real), find_linked) : nullptr;
  return wrapper ? reinterpret_cast<Function>(wrapper) : real;
}

}  // namespace

#define SYMBOL(symbol, ...)                                                                        \
  extern "C" int __real_##symbol(long, long, long, long, long, long, long, long);                  \
  extern "C" int __wrap_##symbol(long a, long b, long c, long d, long e, long f, long g, long h) { \
    static constinit std::atomic<Function> next = nullptr;                                         \
    if (!next) next = choose(#symbol, __real_##symbol);                                            \
    return next.load()(a, b, c, d, e, f, g, h);                                                    \
  }
#include "hpcrun/intercept/mpi/calls.def"
