#pragma once

#include "hpcrun/base/memory.hpp"
#include "hpcrun/sources/source.hpp"
#include "hpcrun/sources/timer.hpp"
#include "hpcrun/sources/varied_period.hpp"

namespace plumbline::run {

// REALTIME. Samples fall on a grid of wall time, which goes on while the timer is held: a blocking call
// gets just the grid points within it, as if each had interrupted it.
class RealTime final : public Source {
 public:
  explicit RealTime(const Event& event) : mean_period_(event.period) {}

  bool start() override {
    constexpr uint64_t kWatchdogPeriod = 10 * kMillisecond;
    if (!timer_.create(CLOCK_MONOTONIC)) return false;
    if (watchdog_.create(CLOCK_THREAD_CPUTIME_ID)) watchdog_.arm(kWatchdogPeriod, kWatchdogPeriod);
    period_.reset(mean_period_);
    is_held_ = false;
    // The grid begins anywhere, so that threads shorter than a period are sampled in proportion.
    const uint64_t time = now();
    next_point_ = time + 1 + hash_combine(1, time) % period_.value();
    arm();
    return true;
  }

  void stop() override {
    timer_.destroy();
    watchdog_.destroy();
  }

  void abandon() override {
    timer_.forget();
    watchdog_.forget();
  }

  Weight on_signal(const siginfo_t& info, const ucontext_t&) override {
    if (!timer_.sent(info) || is_held_) return {};
    const uint64_t period = period_.value();
    const Weight weight = advance();
    if (period_.value() != period) arm();
    return weight;
  }

  void hold() override {
    is_held_ = true;
    timer_.disarm();
  }

  Weight release() override {
    const uint64_t period = period_.value();
    Weight weight = advance();
    weight.samples = static_cast<uint32_t>(weight.amount / period);
    is_held_ = false;
    arm();
    return weight;
  }

  uint64_t charged_until() const override { return next_point_ - period_.value(); }

 private:
  // The weight of the grid points that have passed.
  Weight advance() {
    const uint64_t time = now();
    if (time < next_point_) return {};
    const uint64_t period = period_.value();
    const uint64_t passed = round_down(time - next_point_, period) + period;
    period_.count();
    next_point_ += passed - period + period_.value();
    return {passed};
  }

  void arm() const { timer_.arm(next_point_, period_.value(), TIMER_ABSTIME); }

  const uint64_t mean_period_;
  Timer timer_;
  // Sends a signal while a held thread runs, as it does after a longjmp out of the blocking call.
  Timer watchdog_;
  VariedPeriod period_;
  uint64_t next_point_ = 0;
  volatile bool is_held_ = false;
};

}  // namespace plumbline::run
