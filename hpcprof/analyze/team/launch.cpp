#include "hpcprof/analyze/team/launch.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>

#include "libcommon/support/launchers.hpp"
#include "libcommon/support/slurm_shell.hpp"

namespace plumbline::analyze {

Launch Launch::detect() {
  const std::optional<LaunchedRank> found = find_launched_rank(std::getenv);
  if (!found || found->rank >= found->ranks || is_inherited_from_slurm_shell(*found)) return {};
  return {static_cast<unsigned>(found->rank), static_cast<unsigned>(found->ranks)};
}

std::string this_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace plumbline::analyze
