#include "hpcrun/sources/perf_event.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <utility>

#include "hpcrun/base/memory.hpp"

namespace plumbline::run {

bool PerfEvent::open(const perf_event_attr& attributes) {
  *this = PerfEvent{};
  attributes_ = attributes;
  if (descriptor_.open(attributes_, Need::kEssential) != 0) return false;
  if (attributes_.sample_period == 0) return descriptor_.control(PERF_EVENT_IOC_ENABLE, 0);

  // A mapping keeps the event alive without its descriptor, so a signal still comes and we notice. It
  // locks one page. If even that is refused, we notice at another source's signal.
  const long page = sys(SYS_mmap, nullptr, page_size(), PROT_READ, MAP_SHARED, descriptor_.number(), 0);
  page_ = failed(page) ? nullptr : reinterpret_cast<void*>(page);
  descriptor_.signal_overflows();
  return descriptor_.control(PERF_EVENT_IOC_REFRESH, PerfDescriptor::kOverflowsAllowed);
}

void PerfEvent::close() {
  descriptor_.close();
  unmap_pages(std::exchange(page_, nullptr), page_size());
}

void PerfEvent::abandon() {
  descriptor_.abandon();
  page_ = nullptr;  // Fork does not copy it.
}

bool PerfEvent::on_signal(const siginfo_t& info) {
  constexpr unsigned kSignalsBetweenChecks = 64;
  if (!descriptor_.is_open()) return false;
  const bool is_mine = descriptor_.sent(info);
  const bool has_stopped = is_mine && info.si_code == POLL_HUP;
  overflows_spent_ = has_stopped ? PerfDescriptor::kOverflowsAllowed : overflows_spent_ + is_mine;
  if ((++signals_seen_ % kSignalsBetweenChecks == 0 || has_stopped) && keep_descriptor() &&
      overflows_spent_ > 0) {
    descriptor_.control(PERF_EVENT_IOC_REFRESH, std::exchange(overflows_spent_, 0));
  }
  return is_mine;
}

void PerfEvent::set_period(uint64_t period) {
  attributes_.sample_period = period;
  if (keep_descriptor()) descriptor_.control(PERF_EVENT_IOC_PERIOD, &period);
}

void PerfEvent::mute() {
  constexpr uint64_t kNever = uint64_t{1} << 60;
  if (!keep_descriptor()) return;
  sys(SYS_fcntl, descriptor_.number(), F_SETFL, 0);
  // Even so, the first event after any change of period overflows, and spends one of those allowed.
  descriptor_.control(PERF_EVENT_IOC_PERIOD, &kNever);
}

void PerfEvent::unmute(bool has_overflowed) {
  if (!keep_descriptor()) return;
  if (has_overflowed) descriptor_.control(PERF_EVENT_IOC_REFRESH, 1);
  descriptor_.control(PERF_EVENT_IOC_PERIOD, &attributes_.sample_period);
  sys(SYS_fcntl, descriptor_.number(), F_SETFL, O_ASYNC);
}

std::optional<PerfEvent::Reading> PerfEvent::take() {
  const std::optional<Reading> total = keep_descriptor() ? read() : std::nullopt;
  if (!total) return std::nullopt;
  const Reading before = std::exchange(taken_, *total);
  return Reading{total->count - before.count, total->time_enabled - before.time_enabled,
                 total->time_running - before.time_running};
}

uint64_t PerfEvent::peek() const {
  const std::optional<Reading> total = descriptor_.is_intact() ? read() : std::nullopt;
  return total ? total->count - std::min(total->count, taken_.count) : 0;
}

std::optional<PerfEvent::Reading> PerfEvent::read() const {
  Reading total{};
  if (sys(SYS_read, descriptor_.number(), &total, sizeof total) != sizeof total) return std::nullopt;
  return total;
}

bool PerfEvent::keep_descriptor() {
  if (!descriptor_.is_open()) return false;
  if (descriptor_.is_intact()) return true;
  const perf_event_attr attributes = attributes_;
  close();
  open(attributes);
  return false;
}

}  // namespace plumbline::run
