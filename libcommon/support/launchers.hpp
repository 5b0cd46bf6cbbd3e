// How a launcher tells a process its rank. Usable in the sampler, before libc has started.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <optional>

namespace plumbline {

// The names of environment variables.
struct Launcher {
  const char* rank;
  const char* size;
  const char* job[4];
  const char* needs = nullptr;
};

// An mpiexec inside a batch job inherits the scheduler's variables, so the schedulers come last. For the
// same reason, only the launcher's own variables may name the job: the others differ from node to node.
inline constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {"MPIRUN_ID"}},
    {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID", "SLURM_JOB_ID", "FLUX_JOB_ID", "PALS_APID"}},
    // This comes after Hydra's. On a Cray, Slurm sets it too, and Hydra's ranks inherit it from their proxy.
    {"PALS_RANKID", "PMI_SIZE", {"PALS_APID"}},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", {"FLUX_JOB_ID"}},
    // A batch script is task 0 of its job, but of no step.
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}, "SLURM_STEP_ID"},
    {"PMIX_RANK", "PMIX_SIZE", {"PMIX_NAMESPACE"}},
};

struct LaunchedRank {
  const Launcher* launcher;
  int32_t rank;
  int32_t ranks;  // 0 if the launcher does not say.
};

// `variable(name)` gives a variable's value, or null.
std::optional<LaunchedRank> find_launched_rank(auto variable) {
  const auto count_in = [&](const char* name) -> std::optional<int32_t> {
    const char* text = variable(name);
    if (!text) return std::nullopt;
    int32_t count = -1;
    const char* end = text + std::strlen(text);
    return std::from_chars(text, end, count).ptr == end && count >= 0 ? std::optional(count) : std::nullopt;
  };
  for (const Launcher& launcher : kLaunchers) {
    const std::optional<int32_t> rank = count_in(launcher.rank);
    if (rank && (!launcher.needs || variable(launcher.needs)))
      return LaunchedRank{&launcher, *rank, count_in(launcher.size).value_or(0)};
  }
  return std::nullopt;
}

}  // namespace plumbline
