#include "tests/unit/hpcrun/sources/model_pmu.hpp"

#include <utility>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/sources/perf_event.hpp"

namespace plumbline::run {
namespace {

// As the kernel's perf_adjust_period.
void follow_rate(ModelPmu::Event& event, double nanoseconds, double count) {
  event.period = std::max(1.0, event.period + (count * 1e9 / (nanoseconds * event.rate) - event.period) / 8);
  if (event.left > 8 * event.period) event.left = event.period;
}

}  // namespace

std::vector<int> ModelPmu::step(std::initializer_list<double> amounts) {
  constexpr uint64_t kCounters = 4;
  const uint64_t tick = tick_length();
  std::vector<int> overflows;
  for (size_t i = 0; i < events.size(); ++i) {
    Event& event = events[i];
    if (!event.is_open) continue;
    const uint64_t wanted_core = event.config >> kPmuShift ? event.config >> kPmuShift : kBigCore;
    const bool is_on = wanted_core == core &&
                       (i + competing_events - time / tick % competing_events) % competing_events < kCounters;
    if (time % tick == 0) {
      event.interrupts = 0;
      if (event.rate && is_on && event.count > event.count_at_tick)
        follow_rate(event, tick, event.count - std::exchange(event.count_at_tick, event.count));
    }
    event.enabled += kStep;
    event.running += is_on * kStep;
    if (!is_on || event.interrupts >= (rate_limit + hz - 1) / hz) continue;
    const double amount = amounts.begin()[static_cast<uint32_t>(event.config)];
    event.count += amount;
    event.left -= amount;
    if (event.period == 0 || event.left > 0) continue;
    const uint64_t since = time - std::exchange(event.last_overflow, time);
    if (event.rate && since > 0 && since < 2 * tick) follow_rate(event, since, event.period - event.left);
    event.left = event.period;
    ++event.interrupts;
    overflows.push_back(static_cast<int>(i));
  }
  time += kStep;
  return overflows;
}

uint64_t now() { return pmu.time; }
uint64_t tick_length() { return kSecond / pmu.hz; }
bool arch::will_restart_system_call(const ucontext_t&, MemoryReader&) { return false; }
bool CheckedMemory::probe(uintptr_t, size_t) { return false; }

int PerfDescriptor::open(const perf_event_attr& attributes, Need) {
  number_ = std::ranges::find(pmu.events, false, &ModelPmu::Event::is_open) - pmu.events.begin();
  pmu.events.resize(std::max<size_t>(pmu.events.size(), number_ + 1));
  const double period = attributes.freq ? 1 : attributes.sample_period;
  pmu.events[number_] = {attributes.config, attributes.freq ? attributes.sample_freq : 0, period, period};
  return 0;
}

void PerfDescriptor::close() {
  if (is_open()) pmu.events[std::exchange(number_, -1)].is_open = false;
}

bool PerfEvent::open(const perf_event_attr& attributes) {
  *this = PerfEvent{};
  return descriptor_.open(attributes, {}) == 0;
}

void PerfEvent::close() { descriptor_.close(); }
void PerfEvent::abandon() { close(); }
void PerfEvent::mute() {}
void PerfEvent::unmute(bool) {}
bool PerfEvent::on_signal(const siginfo_t& info) { return info.si_fd == descriptor_.number(); }
void PerfEvent::set_period(uint64_t period) {
  pmu.events[descriptor_.number()].left = pmu.events[descriptor_.number()].period = period;
}
uint64_t PerfEvent::peek() const {
  return static_cast<uint64_t>(pmu.events[descriptor_.number()].count) - taken_.count;
}

std::optional<PerfEvent::Reading> PerfEvent::take() {
  const ModelPmu::Event& event = pmu.events[descriptor_.number()];
  const Reading before =
      std::exchange(taken_, {static_cast<uint64_t>(event.count), event.enabled, event.running});
  return Reading{taken_.count - before.count, taken_.time_enabled - before.time_enabled,
                 taken_.time_running - before.time_running};
}

}  // namespace plumbline::run
