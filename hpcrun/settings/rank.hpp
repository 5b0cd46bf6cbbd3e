// A process's place in an MPI job, from its launcher's variables: no MPI call is needed, or safe, yet.
#pragma once

#include <cstdint>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::run {

struct Placement {
  int32_t rank = measurement::kNoRank;
  uint32_t ranks = 0;  // 0 if the launcher does not say.
  uint64_t job = 0;    // The same on all ranks; 0 without a launcher.
  bool may_be_reordered = false;
};

// The variables of `shell_job` are those of an interactive shell, and make no rank.
Placement find_placement(const char* const* environment, uint64_t shell_job = 0);

}  // namespace plumbline::run
