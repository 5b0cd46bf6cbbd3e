#include "hpcrun/sources/task_clock.hpp"

#include <utility>

#include "hpcrun/sources/perf_attributes.hpp"

namespace plumbline::run {
namespace {

// The event repeats its wait for as long as it finds the thread in the kernel, so that must not be too short.
constexpr uint64_t kShortestWait = kSecond / kHighestRate;
// From here on, setting a new period at each sample costs next to nothing.
constexpr uint64_t kLongPeriod = 10 * kMillisecond;

}  // namespace

int TaskClock::start() {
  if (wait_ == 0 || period_.mean() != mean_period_) {
    period_.reset(mean_period_, mean_period_ >= kLongPeriod);
    wait_ = hash_combine(now(), sys(SYS_gettid)) % period_.value();
  }
  wait_ = std::max(wait_, kShortestWait);
  perf_event_attr attributes = perf_attributes(kTaskClock, false, wait_, 0);
  attributes.read_format = 0;
  if (const int error = event_.open(attributes, Need::kOptional); error != 0) return error;
  time_taken_ = 0;
  is_steady_ = false;
  event_.signal_overflows();
  event_.control(PERF_EVENT_IOC_REFRESH, 1);
  return 0;
}

void TaskClock::stop() {
  if (event_.is_intact()) wait_ = time_to_next_point(take_time());
  event_.close();
}

void TaskClock::abandon() {
  event_.abandon();
  wait_ = 0;  // Or all the children of one parent would have the same grid.
}

uint64_t TaskClock::on_signal(const siginfo_t& info) {
  if (!is_steady_) return on_aimed_signal();
  const uint64_t period = period_.value();
  ++overflows_spent_;
  const bool has_new_mean = period_.mean() != mean_period_;
  if (has_new_mean) period_.reset(mean_period_, mean_period_ >= kLongPeriod);
  if ((has_new_mean || period_.count() || info.si_code == POLL_HUP) && event_.is_intact()) {
    take_time();
    run_steadily(std::exchange(overflows_spent_, 0));
  }
  return period;
}

// The event has stopped at its first overflow in user mode. Only its very first was on the grid.
uint64_t TaskClock::on_aimed_signal() {
  if (!event_.is_intact()) return 0;
  const uint64_t time = take_time();
  if (time >= wait_ + std::max(wait_, 2 * kShortestWait)) {
    aim_at_point(time_to_next_point(time));
    return 0;
  }
  const uint64_t period = period_.value();
  period_.count();
  overflows_spent_ = 0;
  run_steadily(PerfDescriptor::kOverflowsAllowed);
  return period;
}

int TaskClock::revive() {
  if (!event_.is_intact()) return start();
  event_.control(PERF_EVENT_IOC_ENABLE, 0);
  return 0;
}

uint64_t TaskClock::take_time() {
  uint64_t time = time_taken_;
  sys(SYS_read, event_.number(), &time, sizeof time);
  return time - std::exchange(time_taken_, time);
}

uint64_t TaskClock::time_to_next_point(uint64_t time) const {
  return time < wait_ ? wait_ - time : period_.value() - (time - wait_) % period_.value();
}

void TaskClock::aim_at_point(uint64_t wait) {
  wait_ = std::max(wait, kShortestWait);
  event_.control(PERF_EVENT_IOC_PERIOD, &wait_);
  event_.control(PERF_EVENT_IOC_REFRESH, 1);
}

void TaskClock::run_steadily(unsigned overflows_to_allow) {
  wait_ = period_.value();
  is_steady_ = true;
  event_.control(PERF_EVENT_IOC_PERIOD, &wait_);
  event_.control(PERF_EVENT_IOC_REFRESH, overflows_to_allow);
}

}  // namespace plumbline::run
