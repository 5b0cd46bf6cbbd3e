// `srun -n 4 --pty bash` gives a shell that has the variables of task 0 of 4. The other tasks are gone.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "libcommon/support/launchers.hpp"
#include "libcommon/support/process_files.hpp"

namespace plumbline {

// Whether this process has only inherited `launched` from such a shell. The tasks of a later srun or mpiexec
// inherit SLURM_PTY_PORT too, but they have no terminal, or other variables than the shell.
inline bool is_inherited_from_slurm_shell(const LaunchedRank& launched) {
  if (launched.rank != 0 || !std::getenv("SLURM_PTY_PORT")) return false;
  const char* task_text = std::getenv("SLURM_TASK_PID");
  const long task = task_text ? std::strtol(task_text, nullptr, 10) : 0;
  // As in `srun --pty prof-run ./app`.
  if (task == getpid()) return false;

  const ProcessStatus self(getpid());
  const long shell = self.terminal != 0 ? self.session : task;
  if (ProcessStatus(shell).terminal == 0) return false;
  const std::string environment = '\0' + read_process_file(shell, "environ");
  const auto is_as_in_shell = [&](const char* name) {
    const std::string start = '\0' + std::string(name) + "=";
    const char* value = std::getenv(name);
    return value ? environment.find(start + value + '\0') != std::string::npos
                 : environment.find(start) == std::string::npos;
  };
  // Only Hydra sets the last, and its other variables may equal those of Slurm's plug-in.
  return std::ranges::all_of(
      std::array{launched.launcher->rank, launched.launcher->size, "SLURM_STEP_ID", "MPI_LOCALRANKID"},
      is_as_in_shell);
}

}  // namespace plumbline
