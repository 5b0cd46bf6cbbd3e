#include "hpcrun/intercept/mpi/world.hpp"

#include "hpcrun/intercept/mpi/library.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::mpi {

void record_world() {
  int rank = 0, size = 0;
  if (!process.is_measured() || library.comm_rank(library.abi.world, &rank) != 0 ||
      library.comm_size(library.abi.world, &size) != 0) {
    return;
  }
  measurement::Header& header = process.header();
  // A worker may have inherited the sampler from the launcher, and not from its parent.
  if (Handle parent = 0; header.spawn == 0 && library.comm_get_parent &&
                         library.comm_get_parent(&parent) == 0 && parent != library.abi.null_communicator) {
    header.spawn = process.placement.job | 1;
  }
  header.world_rank = rank;
  std::atomic_ref(header.world_size) = size;
}

bool has_known_world() { return process.is_measured() && process.header().world_size != 0; }

}  // namespace plumbline::run::mpi
