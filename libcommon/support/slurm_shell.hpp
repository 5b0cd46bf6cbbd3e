// `srun -n 4 --pty bash` gives a shell that has the variables of task 0 of 4. The other tasks are gone.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "libcommon/support/launchers.hpp"
#include "libcommon/support/process_files.hpp"

namespace plumbline {

// Each word of `command` ends with a zero byte. A shell that runs a script has an operand.
inline bool is_interactive_shell(std::string_view command) {
  using namespace std::string_view_literals;
  if (!command.substr(0, command.find('\0')).ends_with("sh")) return false;
  if (command.find("\0-i\0"sv) != command.npos || command.find("\0--rcfile\0"sv) != command.npos) return true;
  const auto starts_operand = [](char before, char letter) { return before == '\0' && letter != '-'; };
  return std::ranges::adjacent_find(command, starts_operand) == command.end();
}

// As in `srun --pty ./script`, where all tasks run the script, though only the first has the terminal.
inline bool is_run_by_slurm_task() {
  for (long pid = getppid(); pid > 1; pid = ProcessStatus(pid).parent) {
    const std::string command = read_process_file(pid, "cmdline");
    if (is_interactive_shell(command)) return false;
    if (command.starts_with("slurmstepd")) return true;
  }
  return false;
}

// Whether this process has only inherited `launched` from such a shell. The tasks of a later srun or mpiexec
// inherit SLURM_PTY_PORT too, but they have no terminal, or other variables than the shell.
inline bool is_inherited_from_slurm_shell(const LaunchedRank& launched) {
  if (launched.rank != 0 || !std::getenv("SLURM_PTY_PORT")) return false;
  const char* task_text = std::getenv("SLURM_TASK_PID");
  const long task = task_text ? std::strtol(task_text, nullptr, 10) : 0;
  if (task == getpid() || is_run_by_slurm_task()) return false;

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
