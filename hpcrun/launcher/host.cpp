#include "hpcrun/launcher/host.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "hpcrun/base/small_file.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::run {
namespace {

// The value on the first line of /proc/cpuinfo that starts with `name`.
std::string_view field(std::string_view text, std::string_view name) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (const size_t colon = line.find(": "); line.starts_with(name) && colon != std::string_view::npos)
      return line.substr(colon + 2);
  }
  return {};
}

// Arm's processors have only numbers.
std::string model_in(std::string_view text) {
  const std::string_view part = field(text, "CPU part");
  if (part.empty()) return std::string(field(text, "model name"));
  return "Arm, part " + std::string(part) + " by " + std::string(field(text, "CPU implementer"));
}

uint16_t vector_bits_in(std::string_view text) {
  if (const int sve = prctl(PR_SVE_GET_VL); sve > 0) return (sve & PR_SVE_VL_LEN_MASK) * 8;
  const std::string flags = std::string(field(text, "flags")) + " ";
  const auto has = [&](const char* flag) { return flags.find(flag) != std::string::npos; };
  return has(" avx512f ") ? 512 : has(" avx ") ? 256 : 128;
}

// In a list such as "0-3,8".
uint32_t count_cores(const char* list) {
  uint32_t count = 0;
  for (char* end = nullptr; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
    const unsigned long first = std::strtoul(list, &end, 10);
    count += (*end == '-' ? std::strtoul(end + 1, &end, 10) : first) - first + 1;
  }
  return count;
}

// A launcher's binding narrows the mask of a process, but the cpuset is all that the job was given.
uint32_t usable_cores() {
  const auto file = start_of_file<512>("/proc/self/cpuset");
  const std::string group(file.view().substr(0, file.view().find('\n')));
  for (const std::string& path : {"/sys/fs/cgroup" + group + "/cpuset.cpus.effective",
                                  "/sys/fs/cgroup/cpuset" + group + "/cpuset.effective_cpus",
                                  std::string("/sys/fs/cgroup/cpuset/cpuset.effective_cpus"),
                                  std::string("/sys/devices/system/cpu/online")}) {
    if (const uint32_t count = count_cores(start_of_file<4096>(path.c_str()).c_str())) return count;
  }
  return 0;
}

// An mpiexec within a batch job inherits the scheduler's variables, so the schedulers come last.
LauncherKind find_launcher() {
  using enum LauncherKind;
  constexpr std::pair<const char*, LauncherKind> kSigns[] = {{"OMPI_COMM_WORLD_RANK", kOpenMpi},
                                                             {"MPI_LOCALRANKID", kHydra},
                                                             {"FLUX_TASK_RANK", kFlux},
                                                             {"SLURM_STEP_ID", kSlurm},
                                                             {"PALS_RANKID", kPals}};
  for (const auto& [variable, kind] : kSigns) {
    if (std::getenv(variable)) return kind;
  }
  return kNone;
}

}  // namespace

measurement::Host describe_host() {
  // Only the first core's entry, since the kernel takes a while over each.
  const auto info = start_of_file<4096>("/proc/cpuinfo");
  measurement::Host host{usable_cores(), static_cast<uint32_t>(getpagesize()), vector_bits_in(info.view()),
                         find_launcher()};
  model_in(info.view()).copy(host.processor, sizeof host.processor - 1);
  return host;
}

}  // namespace plumbline::run
