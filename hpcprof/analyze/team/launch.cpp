#include "hpcprof/analyze/team/launch.hpp"

#include <cstdlib>

#include "libcommon/support/launchers.hpp"
#include "libcommon/support/slurm_shell.hpp"

namespace plumbline::analyze {

Launch Launch::detect() {
  const std::optional<LaunchedRank> found = find_launched_rank(std::getenv);
  if (!found || found->rank >= found->ranks || is_inherited_from_slurm_shell(*found)) return {};
  return {static_cast<unsigned>(found->rank), static_cast<unsigned>(found->ranks)};
}

}  // namespace plumbline::analyze
