#pragma once

#include "hpcrun/sources/perf_descriptor.hpp"
#include "hpcrun/sources/varied_period.hpp"

namespace plumbline::run {

// Samples a thread's user time by perf's task clock, which runs while the thread has a core and owes nothing
// to the kernel's tick. Samples fall on a grid of that time. A point that falls in the kernel is passed over
// in silence, since a signal there would cut a system call short.
//
// The grid begins anywhere, and goes on where it stopped when another thread takes this object over. So
// threads that are shorter than a period are sampled in proportion, and their samples add up to their time.
// To get onto the grid, the event is first *aimed*: set to signal once, at the next point. After that it runs
// *steadily*, with the grid's period.
class TaskClock {
 public:
  explicit TaskClock(uint64_t mean_period) : mean_period_(mean_period) {}

  // Returns 0 or an error number.
  int start();
  void stop();
  void abandon();

  // It holds from the next sample, or the next start.
  void set_period(uint64_t mean) { mean_period_ = mean; }
  uint64_t period() const { return mean_period_; }

  bool is_running() const { return event_.is_open(); }
  bool sent(const siginfo_t& info) const { return event_.sent(info); }

  // For a signal that it sent. Returns the time that the sample stands for, or 0 if it is none.
  uint64_t on_signal(const siginfo_t& info);

  // For when it has been silent for too long: the program may have closed or disabled it.
  int revive();

 private:
  // The time on the clock since the last call.
  uint64_t take_time();
  // From a time since the last aim to the next point of the grid.
  uint64_t time_to_next_point(uint64_t time) const;
  void aim_at_point(uint64_t wait);
  void run_steadily(unsigned overflows_to_allow);
  uint64_t on_aimed_signal();

  uint64_t mean_period_;
  PerfDescriptor event_;
  VariedPeriod period_;
  uint64_t wait_ = 0;       // From the last aim to the point that it was for; 0 before there is a grid.
  bool is_steady_ = false;  // The event's period is that of the grid.
  uint64_t time_taken_ = 0;
  unsigned overflows_spent_ = 0;
};

}  // namespace plumbline::run
