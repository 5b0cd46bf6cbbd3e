#include "hpcrun/launcher/from_outside.hpp"

#include <unistd.h>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/launcher/events.hpp"
#include "hpcrun/launcher/failure.hpp"

namespace plumbline::run {

void check_outside(const Options& options, const std::set<std::string>& plugins, const std::string& why) {
  const Settings& settings = options.settings;
  const auto refuse = [&](const std::string& what, const char* need) {
    throw Failure(what + " needs the sampler inside the process, " + need + ". But " + why + ".",
                  "Leave it out, or start a dynamically linked program with prof-run.");
  };
  for (const BuiltInEvent& event : kBuiltInEvents) {
    const std::string counted = event.counted ? event.counted : "";
    if (plugins.contains(counted) || (counted == "mpi" && settings.counts_mpi) ||
        (counted == "gpu" && settings.counts_gpu))
      refuse(std::string("-e ") + event.name, "to see each call");
  }
  for (const Event& event : settings.sampled()) {
    if (event.kind == Event::Kind::kRealTime) refuse("-e REALTIME", "to sample threads that are blocked");
    if (!event.can_be_sampled_outside()) refuse(event.name, "to subtract one counter from another");
  }
  if (settings.starts_paused) refuse("--delay-sampling", "to hear prof_start()");
  if (settings.unwinder != UnwinderChoice::kOwn) refuse("--unwinder", "where libunwind runs");
  if (const std::string obstacle = obstacle_to_high_rates(); !obstacle.empty()) {
    throw Failure(why + ", which needs perf events. But " + obstacle + ".",
                  "Start a dynamically linked program with prof-run, which needs none.");
  }
}

void check_process(long pid) {
  const std::string name = "Process " + std::to_string(pid);
  const auto status = start_of_file<512>(Text<40>("/proc/", pid, "/status").c_str());
  const std::optional<uint64_t> owner = status.number_after("\nTgid:");
  if (!owner) throw Failure(name + " does not exist.", "Give -p a process id of this host, as ps shows it.");
  if (static_cast<long>(*owner) != pid)
    throw Failure(std::to_string(pid) + " is a thread.",
                  "Give -p its process, " + std::to_string(*owner) + ".");
  const long memory = open_path(Text<40>("/proc/", pid, "/mem").c_str());
  sys(SYS_close, memory);
  if (memory != -EACCES && memory != -EPERM) return;
  if (const long maps = open_path(Text<40>("/proc/", pid, "/maps").c_str()); !failed(maps)) {
    sys(SYS_close, maps);
    return say(name +
               "'s memory may not be read, as kernel.yama.ptrace_scope is above 0. So deep stacks are " +
               "partial, and Python's frames and sleeping threads are not seen.");
  }
  throw Failure(name + " may not be read: it is another user's, or has changed its rights.",
                "Run prof-run as that user, or with CAP_PERFMON and CAP_SYS_PTRACE.");
}

}  // namespace plumbline::run
