#include "hpcrun/launcher/launch.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <string>

#include "libcommon/support/hash.hpp"
#include "libcommon/support/slurm_shell.hpp"

namespace plumbline::run {
namespace {

// Hydra gives a job no id. But on every node, the proxy that started the ranks was told the address of the
// one mpiexec. Empty if we have no such ancestor.
std::string find_hydra_address() {
  using namespace std::string_view_literals;
  constexpr std::string_view kFlag = "\0--control-port\0"sv;
  for (long pid = getppid(); pid > 1; pid = ProcessStatus(pid).parent) {
    const std::string command = read_process_file(pid, "cmdline");
    if (const size_t at = command.find(kFlag); at != std::string::npos)
      return command.c_str() + at + kFlag.size();
  }
  return {};
}

}  // namespace

void identify_launch(const Placement& placement, Settings& settings) {
  constexpr size_t kRandomBytes = 16;
  settings.launch = content_hash(reinterpret_cast<const void*>(getauxval(AT_RANDOM)), kRandomBytes);
  settings.launch_time = read_clock(CLOCK_REALTIME);
  settings.launch_pid = getpid();
  settings.job = placement.job;
  const std::optional<LaunchedRank> launched = find_launched_rank(std::getenv);
  settings.shell_job = launched && is_inherited_from_slurm_shell(*launched) ? placement.job : 0;
  if (settings.job != 0 && std::getenv("PMI_RANK")) {
    const std::string address = find_hydra_address();
    settings.job = hash_combine(settings.job, content_hash(address.data(), address.size()));
  }
}

}  // namespace plumbline::run
