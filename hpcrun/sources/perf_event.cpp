#include "hpcrun/sources/perf_event.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <utility>

#include "hpcrun/base/descriptor.hpp"
#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/system.hpp"
#include "hpcrun/signals/sample_signal.hpp"

namespace plumbline::run {
namespace {

// The event stops by itself after this many overflows, unless we have seen their signals and allowed
// more. Otherwise a thread that blocks the signal by a raw system call would fill the kernel's queue,
// and the kernel would then send SIGIO, which kills.
constexpr unsigned kOverflowsAllowed = 256;

constexpr unsigned kSignalsBetweenChecks = 64;

}  // namespace

bool PerfEvent::open(const perf_event_attr& attributes) {
  *this = PerfEvent{};
  attributes_ = attributes;
  const long opened = sys(SYS_perf_event_open, &attributes_, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  descriptor_ = failed(opened) ? -1 : move_out_of_the_way(static_cast<int>(opened));
  if (descriptor_ < 0) return false;
  sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_ID, &id_);
  if (attributes_.sample_period == 0) return sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_ENABLE, 0) == 0;

  // A mapping keeps the event alive without its descriptor, so a signal still comes and we notice. It
  // locks one page. If even that is refused, we notice at another source's signal.
  const long page = sys(SYS_mmap, nullptr, page_size(), PROT_READ, MAP_SHARED, descriptor_, 0);
  page_ = failed(page) ? nullptr : reinterpret_cast<void*>(page);
  const f_owner_ex owner{F_OWNER_TID, static_cast<pid_t>(sys(SYS_gettid))};
  sys(SYS_fcntl, descriptor_, F_SETOWN_EX, &owner);
  sys(SYS_fcntl, descriptor_, F_SETSIG, signals::kSampleSignal);
  sys(SYS_fcntl, descriptor_, F_SETFL, O_ASYNC);
  return sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_REFRESH, kOverflowsAllowed) == 0;
}

void PerfEvent::close() {
  // A child may hold a copy of the descriptor, so closing alone would not stop it.
  if (holds_descriptor()) sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_DISABLE, 0);
  unmap_pages(page_, page_size());
  abandon();
}

void PerfEvent::abandon() {
  if (holds_descriptor()) sys(SYS_close, descriptor_);
  descriptor_ = -1;
  page_ = nullptr;  // Fork does not copy it.
}

bool PerfEvent::on_signal(const siginfo_t& info) {
  if (descriptor_ < 0) return false;
  const bool is_mine = (info.si_code == POLL_IN || info.si_code == POLL_HUP) && info.si_fd == descriptor_;
  const bool has_stopped = is_mine && info.si_code == POLL_HUP;
  overflows_spent_ = has_stopped ? kOverflowsAllowed : overflows_spent_ + is_mine;
  if ((++signals_seen_ % kSignalsBetweenChecks == 0 || has_stopped) && keep_descriptor() &&
      overflows_spent_ > 0) {
    sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_REFRESH, std::exchange(overflows_spent_, 0));
  }
  return is_mine;
}

void PerfEvent::set_period(uint64_t period) {
  attributes_.sample_period = period;
  if (keep_descriptor()) sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_PERIOD, &period);
}

void PerfEvent::mute() {
  constexpr uint64_t kNever = uint64_t{1} << 60;
  if (!keep_descriptor()) return;
  sys(SYS_fcntl, descriptor_, F_SETFL, 0);
  // Even so, the first event after any change of period overflows, and spends one of those allowed.
  sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_PERIOD, &kNever);
}

void PerfEvent::unmute(bool has_overflowed) {
  if (!keep_descriptor()) return;
  if (has_overflowed) sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_REFRESH, 1);
  sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_PERIOD, &attributes_.sample_period);
  sys(SYS_fcntl, descriptor_, F_SETFL, O_ASYNC);
}

std::optional<PerfEvent::Reading> PerfEvent::take() {
  Reading total{};
  if (!keep_descriptor() || sys(SYS_read, descriptor_, &total, sizeof total) != sizeof total)
    return std::nullopt;
  const Reading before = std::exchange(taken_, total);
  return Reading{total.count - before.count, total.time_enabled - before.time_enabled,
                 total.time_running - before.time_running};
}

uint64_t PerfEvent::peek() const {
  Reading total{};
  if (!holds_descriptor() || sys(SYS_read, descriptor_, &total, sizeof total) != sizeof total) return 0;
  return total.count - std::min(total.count, taken_.count);
}

bool PerfEvent::holds_descriptor() const {
  uint64_t id = 0;
  return descriptor_ >= 0 && sys(SYS_ioctl, descriptor_, PERF_EVENT_IOC_ID, &id) == 0 && id == id_;
}

bool PerfEvent::keep_descriptor() {
  if (descriptor_ < 0) return false;
  if (holds_descriptor()) return true;
  const perf_event_attr attributes = attributes_;
  close();
  open(attributes);
  return false;
}

}  // namespace plumbline::run
