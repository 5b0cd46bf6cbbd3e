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

  Family family = Family::kUnknown;
  bool has_wide_handles = false;
  size_t status_size = 0;  // The same in C and in Fortran.
  Handle world = 0;
  Handle null_communicator = 0;
  Handle null_type = 0;
  Handle null_info = 0;
  Handle no_operation = 0;
  int null_process = 0;
  int root_of_own_group = 0;  // MPI_ROOT
  int cartesian = 0;
  int graph = 0;
  int distributed_graph = 0;
  Sentinels sentinels{};  // Those of C.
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
  int (*type_size)(Handle, int64_t*) = nullptr;
  int (*comm_rank)(Handle, int*) = nullptr;
  int (*comm_size)(Handle, int*) = nullptr;
  int (*comm_test_inter)(Handle, int*) = nullptr;
  int (*comm_group)(Handle, Handle*) = nullptr;
  int (*comm_remote_group)(Handle, Handle*) = nullptr;
  int (*group_size)(Handle, int*) = nullptr;
  int (*group_translate_ranks)(Handle, int, const int*, Handle, int*) = nullptr;
  int (*group_free)(Handle*) = nullptr;
  int (*topo_test)(Handle, int*) = nullptr;
  int (*cartdim_get)(Handle, int*) = nullptr;
  int (*graph_neighbors_count)(Handle, int, int*) = nullptr;
  int (*dist_graph_neighbors_count)(Handle, int*, int*, int*) = nullptr;
  // These may be null.
  int (*comm_get_parent)(Handle*) = nullptr;
  int (*info_get)(Handle, const char*, int, char*, int*) = nullptr;
  int (*get_elements)(const void*, Handle, int64_t*) = nullptr;
  int (*test_cancelled)(const void*, int*) = nullptr;
  Handle (*f2c[static_cast<size_t>(HandleKind::kCount)])(int) = {};

  // Set if MPI is linked into the executable, where the loader knows nothing of its symbols.
  void* (*find_linked)(const char* name) = nullptr;

 private:
  static const Sentinels& fortran_sentinels();
};

extern constinit MpiLibrary library;

}  // namespace plumbline::run::mpi
