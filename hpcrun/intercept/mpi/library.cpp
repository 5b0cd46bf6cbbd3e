#include "hpcrun/intercept/mpi/library.hpp"

#include <atomic>
#include <cstring>
#include <mutex>

#include "hpcrun/base/text.hpp"
#include "hpcrun/intercept/lookup.hpp"
#include "hpcrun/intercept/spin_lock.hpp"

namespace plumbline::run::mpi {
namespace {

using Family = Abi::Family;

constexpr Abi kMpich{.family = Family::kMpich,
                     .has_wide_handles = false,
                     .status_size = 20,
                     .world = 0x44000000,
                     .null_communicator = 0x04000000,
                     .null_type = 0x0c000000,
                     .null_info = 0x1c000000,
                     .no_operation = 0x5800000e,
                     .null_process = -1,
                     .root_of_own_group = -3,
                     .cartesian = 2,
                     .graph = 1,
                     .distributed_graph = 3,
                     .sentinels = {{~Word{0}, ~Word{0}}, {1, 1, 1, 1}}};

// Version 1 of the interface that MPI 5 defines.
constexpr Abi kStandard{.family = Family::kStandard,
                        .has_wide_handles = true,
                        .status_size = kLargestStatus,
                        .world = 0x101,
                        .null_communicator = 0x100,
                        .null_type = 0x200,
                        .null_info = 0x130,
                        .no_operation = 0x3d,
                        .null_process = -3,
                        .root_of_own_group = -4,
                        .cartesian = 211,
                        .graph = 212,
                        .distributed_graph = 213,
                        .sentinels = {{1, 1}, {0, 0, 0, 0}}};
constexpr Handle kStandardByte = 0x247;

// Some other library may have its own MPI loaded, or translate between two. Ours is the one with PMPI_Init.
const void* home = nullptr;

// A name that is asked for here must also be among those that static_link.cpp hands over.
Word address_of(const char* name) {
  return reinterpret_cast<Word>(library.find_linked ? library.find_linked(name) : find_beside(home, name));
}

template <typename Function>
bool find(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(address_of(name));
  return function != nullptr;
}

Word value_at(Word address) { return address ? *reinterpret_cast<const Word*>(address) : 0; }

// For a variable of the Fortran bindings, which MPICH has in a library of their own.
Word address_in_bindings(const char* name) {
  if (library.find_linked) return address_of(name);
  const void* found = find_anywhere(name);
  return reinterpret_cast<Word>(found ? find_beside(found, name) : nullptr);
}

Sentinels find_fortran_sentinels() {
  const Word status = address_of("MPI_F_STATUS_IGNORE"), statuses = address_of("MPI_F_STATUSES_IGNORE");
  if (library.abi.family == Family::kOpenMpi) {
    const Word in_place = address_of("mpi_fortran_in_place_");
    return {{in_place, in_place}, {value_at(status), value_at(statuses)}};
  }
  // MPICH learns its own at the first call from Fortran, which we are about to make.
  if (const Word learn = address_in_bindings("mpirinitf_")) reinterpret_cast<void (*)()>(learn)();
  return {
      {value_at(address_in_bindings("MPIR_F_MPI_IN_PLACE")), address_in_bindings("MPIR_F08_MPI_IN_PLACE")},
      {value_at(status), value_at(statuses), value_at(address_in_bindings("MPI_F08_STATUS_IGNORE")),
       value_at(address_in_bindings("MPI_F08_STATUSES_IGNORE"))}};
}

Abi find_open_mpi() {
  return {.family = Family::kOpenMpi,
          .has_wide_handles = true,
          .status_size = 24,
          .world = address_of("ompi_mpi_comm_world"),
          .null_communicator = address_of("ompi_mpi_comm_null"),
          .null_type = address_of("ompi_mpi_datatype_null"),
          .null_info = address_of("ompi_mpi_info_null"),
          .no_operation = address_of("ompi_mpi_op_no_op"),
          .null_process = -2,
          .root_of_own_group = -4,
          .cartesian = 1,
          .graph = 2,
          .distributed_graph = 3,
          .sentinels = {{1, 1}, {0, 0, 0, 0}}};
}

Abi find_abi() {
  // This comes first, since such a library may stand on one that has a family's names.
  int major = -1, minor = -1;
  if (int (*get_version)(int*, int*) = nullptr; find(get_version, "PMPI_Abi_get_version"))
    get_version(&major, &minor);
  if (major > 0) return major == 1 ? kStandard : Abi{};
  // Drafts of the standard had this name too, and other constants.
  if (home && base_name(library_at(home)).starts_with("libmpi_abi")) return {};

  if (address_of("ompi_mpi_comm_world")) return find_open_mpi();
  // The second is MPI_DUP_FN, which every library with MPICH's interface exports.
  return address_of(library.find_linked ? "MPIR_Process" : "MPIR_Dup_fn") ? kMpich : Abi{};
}

}  // namespace

constinit MpiLibrary library{};

bool MpiLibrary::recognise(const void* function) {
  if (!find_linked) {
    home = find_beside(function, "PMPI_Init");
    // A tool that stands in front of MPI need not be linked with it.
    if (!home) home = find_anywhere("PMPI_Init");
    if (!home) return false;
  }
  abi = find_abi();
  if (abi.family == Family::kUnknown) return false;
  size_t kind = 0;
  for (const char* name :
       {"PMPI_Comm_f2c", "PMPI_Type_f2c", "PMPI_Request_f2c", "PMPI_Win_f2c", "PMPI_Op_f2c"}) {
    if (abi.family == Family::kOpenMpi) find(f2c[kind++], name);
  }
  find(comm_get_parent, "PMPI_Comm_get_parent");
  find(info_get, "PMPI_Info_get");
  if (abi.family == Family::kStandard &&
      !(find(get_elements, "PMPI_Get_elements_c") && find(test_cancelled, "PMPI_Test_cancelled"))) {
    return false;
  }
  return find(type_size, abi.family == Family::kStandard ? "PMPI_Type_size_c" : "PMPI_Type_size_x") &&
         find(comm_rank, "PMPI_Comm_rank") && find(comm_size, "PMPI_Comm_size") &&
         find(comm_test_inter, "PMPI_Comm_test_inter") && find(comm_group, "PMPI_Comm_group") &&
         find(comm_remote_group, "PMPI_Comm_remote_group") && find(group_size, "PMPI_Group_size") &&
         find(group_translate_ranks, "PMPI_Group_translate_ranks") && find(group_free, "PMPI_Group_free") &&
         find(topo_test, "PMPI_Topo_test") && find(cartdim_get, "PMPI_Cartdim_get") &&
         find(graph_neighbors_count, "PMPI_Graph_neighbors_count") &&
         find(dist_graph_neighbors_count, "PMPI_Dist_graph_neighbors_count");
}

Handle MpiLibrary::from_fortran(HandleKind kind, int value) const {
  if (abi.family == Family::kMpich) return static_cast<uint32_t>(value);
  const auto convert = f2c[static_cast<size_t>(kind)];
  return convert ? convert(value) : 0;
}

const Sentinels& MpiLibrary::fortran_sentinels() {
  // Not at the start, since the Fortran bindings may be loaded later.
  static constinit Sentinels found{};
  static constinit std::atomic<bool> is_found = false;
  static constinit SpinLock lock;
  if (!is_found.load(std::memory_order_acquire)) {
    const std::lock_guard guard(lock);
    if (!is_found) found = find_fortran_sentinels();
    is_found = true;
  }
  return found;
}

Status MpiLibrary::read_status(const void* status) const {
  int32_t words[kLargestStatus / sizeof(int32_t)];
  std::memcpy(words, status, abi.status_size);
  if (abi.family == Family::kStandard) {
    // The standard leaves the rest of a status to each library.
    int64_t bytes = 0;
    int is_cancelled = 0;
    get_elements(status, kStandardByte, &bytes);
    test_cancelled(status, &is_cancelled);
    return {words[0], words[1], static_cast<uint64_t>(std::max<int64_t>(bytes, 0)), is_cancelled != 0};
  }
  const auto joined = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
  if (abi.family == Family::kOpenMpi) return {words[0], words[1], joined(words[4], words[5]), words[3] != 0};
  return {words[2], words[3], joined(words[0], static_cast<uint32_t>(words[1]) >> 1), (words[1] & 1) != 0};
}

}  // namespace plumbline::run::mpi
