#include "hpcprof/analyze/roster/liveness.hpp"

#include <unistd.h>

#include <ctime>

#include "libcommon/support/process_files.hpp"

namespace plumbline::analyze {
namespace {

using Ending = database::ProcessRecord::Ending;

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// Process ids are used again, but only by a process that starts later.
bool is_running(const ImageFacts& image) {
  const ProcessStatus status(image.pid);
  if (status.state == 0 || status.state == 'Z') return false;
  const double boot = seconds_on(CLOCK_REALTIME) - seconds_on(CLOCK_BOOTTIME);
  return boot + static_cast<double>(status.start_ticks) / static_cast<double>(sysconf(_SC_CLK_TCK)) <
         static_cast<double>(image.start_realtime) / 1e9 + 1;
}

}  // namespace

Ending find_ending(const ImageFacts& image, std::string_view host) {
  switch (image.ending) {
    case measurement::Ending::kExited: return Ending::kExited;
    case measurement::Ending::kSignal: return Ending::kSignal;
    case measurement::Ending::kExec: return Ending::kExec;
    case measurement::Ending::kNone: break;
  }
  if (host != this_host()) return Ending::kUnknown;
  return is_running(image) ? Ending::kRunning : Ending::kKilled;
}

}  // namespace plumbline::analyze
