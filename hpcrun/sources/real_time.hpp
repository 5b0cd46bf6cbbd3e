#pragma once

#include "hpcrun/sources/source.hpp"
#include "hpcrun/sources/timer.hpp"
#include "hpcrun/sources/varied_period.hpp"

namespace plumbline::run {

// REALTIME. Samples fall on a grid of wall time, which goes on while the timer is held: a blocking call
// gets just the grid points within it, as if each had interrupted it.
class RealTime final : public Source {
 public:
  explicit RealTime(const Event& event) : mean_period_(event.period) {}

  bool start() override;
  void stop() override;
  void abandon() override;
  Weight on_signal(const siginfo_t& info, const ucontext_t& registers) override;
  void hold() override;
  Weight release() override;
  uint64_t charged_until() const override { return next_point_ - period_.value(); }

 private:
  // The weight of the grid points that have passed.
  Weight advance();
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
