#include "hpcrun/intercept/mpi/communicator.hpp"
#include "hpcrun/intercept/mpi/omissions.hpp"
#include "hpcrun/intercept/mpi/traffic.hpp"

namespace plumbline::run::mpi {
namespace {

// The parameters that describe a buffer: a count and a type, either for all its blocks or for each.
struct Layout {
  Parameter count, counts, type, types;
};
constexpr Layout kSent{kCount, kCounts, kType, kTypes};
constexpr Layout kReceived{kReceiveCount, kReceiveCounts, kReceiveType, kReceiveTypes};

uint64_t bytes_in(int64_t count, Handle type) {
  int64_t size = 0;
  if (type != 0 && type != library.abi.null_type) library.type_size(type, &size);
  return size > 0 ? count * size : 0;
}

// Of the blocks from `first` to before `last`. The type of an empty block need not be valid.
uint64_t bytes_in_blocks(const Arguments& call, const Layout& layout, int first, int last) {
  uint64_t bytes = 0;
  int64_t count = 0;
  if (call.has(layout.counts)) {
    for (int block = first; block < last; ++block) {
      const int64_t elements = call.count_at(layout.counts, block);
      if (!call.has(layout.types)) {
        count += elements;
      } else if (elements > 0) {
        bytes += bytes_in(elements, call.handle_at(layout.types, HandleKind::kType, block));
      }
    }
  } else {
    count = (call.has(layout.count) ? call.count(layout.count) : 1) * (last - first);
  }
  return count > 0 ? bytes_in(count, call.handle(layout.type, HandleKind::kType)) : bytes;
}

int count_neighbours(Handle communicator, int rank) {
  int topology = 0, count = 0, unused = 0;
  library.topo_test(communicator, &topology);
  if (topology == library.abi.cartesian) {
    library.cartdim_get(communicator, &count);
    return 2 * count;
  }
  if (topology == library.abi.distributed_graph) {
    library.dist_graph_neighbors_count(communicator, &unused, &count, &unused);
  } else if (topology == library.abi.graph) {
    library.graph_neighbors_count(communicator, rank, &count);
  }
  return count;
}

bool is_root(const Arguments& call, const Communicator& communicator) {
  return call.integer(kRoot) == (communicator.is_inter ? library.abi.root_of_own_group : communicator.rank);
}

// Whether MPI ignores the buffer of a call that would otherwise send one block.
bool sends_no_block(const Arguments& call) {
  return !call.has(kType) ||
         (call.has(kDestination) && call.integer(kDestination) == library.abi.null_process) ||
         // In an intercommunicator, the root's group only receives.
         (call.has(kRoot) && call.integer(kRoot) < 0) ||
         (call.has(kOperation) &&
          call.handle(kOperation, HandleKind::kOperation) == library.abi.no_operation);
}

int count_blocks(const Arguments& call, const Communicator& communicator) {
  switch (call.signature.kind) {
    case Kind::kBroadcast: return is_root(call, communicator) ? 1 : 0;
    case Kind::kScatter: return is_root(call, communicator) ? communicator.peers : 0;
    case Kind::kReduceScatter: return communicator.size;
    case Kind::kToNeighbours:
      return count_neighbours(call.handle(kCommunicator, HandleKind::kCommunicator), communicator.rank);
    default: return communicator.peers;
  }
}

uint64_t bytes_in_partitions(const Arguments& call) {
  if (sends_no_block(call)) return 0;
  return bytes_in(call.integer(kPartitionCount) * call.large_count(kCount),
                  call.handle(kType, HandleKind::kType));
}

}  // namespace

uint64_t bytes_sent(const Arguments& call) {
  if (!call.signature.sends_data()) return 0;
  const bool is_one_block = call.signature.kind <= Kind::kFileData;
  if (is_one_block && sends_no_block(call)) return 0;
  // In place, the send type means nothing, and MPI may abort if it is asked about it.
  if (call.has_unknown_buffer()) {
    note_omission(fortran_in_place);
    return 0;
  }
  const bool is_in_place = call.is_in_place();
  if (is_one_block && !is_in_place) return bytes_in_blocks(call, kSent, 0, 1);
  if (call.signature.kind == Kind::kPartitioned) return bytes_in_partitions(call);

  const Communicator* communicator = Communicator::of(call);
  if (!communicator) return 0;
  if (is_one_block) return bytes_in_blocks(call, kReceived, communicator->rank, communicator->rank + 1);
  const int blocks = count_blocks(call, *communicator);
  return blocks > 0 ? bytes_in_blocks(call, is_in_place ? kReceived : kSent, 0, blocks) : 0;
}

}  // namespace plumbline::run::mpi
