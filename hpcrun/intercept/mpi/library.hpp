// The MPI library of this process: which of the three binary interfaces it has, and what we may ask of it.
#pragma once

#include <cstddef>

#include "hpcrun/intercept/mpi/signature.hpp"

namespace plumbline::run::mpi {

// 32 bits in MPICH, and otherwise a pointer.
using Handle = uintptr_t;

enum class HandleKind : uint8_t { kCommunicator, kType, kRequest, kWindow, kOperation, kCount };

// What a completed receive says of its message.
struct Status {
  int source;
  int tag;
  uint64_t bytes;
  bool is_cancelled;
};

// Addresses that stand for something else than memory. Fortran has two sets: for mpif.h and for mpi_f08.
struct Sentinels {
  Word in_place[2];
  Word ignored_status[4];
};

inline constexpr size_t kLargestStatus = 32;

// What mpi.h would tell us.
struct Abi {
  enum class Family : uint8_t { kUnknown, kOpenMpi, kMpich, kStandard };

  Family family;
  bool has_wide_handles;
  size_t status_size;  // The same in C and in Fortran.
  Handle world;
  Handle null_communicator;
  Handle null_type;
  Handle null_info;
  Handle no_operation;
  int null_process;
  int root_of_own_group;  // MPI_ROOT
  int cartesian;
  int graph;
  int distributed_graph;
  Sentinels sentinels;  // Those of C.
};

struct MpiLibrary {
  static constexpr int kUndefined = -32766;

  // By one of its functions, once it has started. False if we do not know its interface, and then nothing
  // else may be used.
  bool recognise(const void* function);

  Handle from_c(Word value) const { return abi.has_wide_handles ? value : static_cast<uint32_t>(value); }
  // 0 if it is invalid.
  Handle from_fortran(HandleKind kind, int value) const;
  const Sentinels& sentinels(bool of_fortran) const {
    return of_fortran ? fortran_sentinels() : abi.sentinels;
  }
  Status read_status(const void* status) const;

  Abi abi;

  // Under their PMPI names, so that another tool does not see them.
  int (*type_size)(Handle, int64_t*);
  int (*comm_rank)(Handle, int*);
  int (*comm_size)(Handle, int*);
  int (*comm_test_inter)(Handle, int*);
  int (*comm_group)(Handle, Handle*);
  int (*comm_remote_group)(Handle, Handle*);
  int (*group_size)(Handle, int*);
  int (*group_translate_ranks)(Handle, int, const int*, Handle, int*);
  int (*group_free)(Handle*);
  int (*topo_test)(Handle, int*);
  int (*cartdim_get)(Handle, int*);
  int (*graph_neighbors_count)(Handle, int, int*);
  int (*dist_graph_neighbors_count)(Handle, int*, int*, int*);
  // These may be null.
  int (*comm_get_parent)(Handle*);
  int (*info_get)(Handle, const char*, int, char*, int*);
  int (*get_elements)(const void*, Handle, int64_t*);
  int (*test_cancelled)(const void*, int*);
  Handle (*f2c[static_cast<size_t>(HandleKind::kCount)])(int);

  // Set if MPI is linked into the executable, where the loader knows nothing of its symbols.
  void* (*find_linked)(const char* name);

 private:
  static const Sentinels& fortran_sentinels();
};

extern constinit MpiLibrary library;

}  // namespace plumbline::run::mpi
