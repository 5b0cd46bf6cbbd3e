#pragma once

#include <cstdint>

namespace plumbline::run {

// Judges whether the kernel's ticks are a fair sample of a thread's time. They are not if the thread is paced
// by the same clock, or gives up a shared core just before each. It judges by the last few hundred ticks.
class TickJudge {
 public:
  // Ticks may count `tolerance` percent too much or too little, as when a hypervisor takes time.
  TickJudge(uint64_t tick, int64_t tolerance);

  // For times that are what samples with this period leave over, and so come in steps of it.
  void set_period(uint64_t period) { period_ = period; }

  struct Breaks {
    bool has_slept;
    bool was_preempted;
  };

  // Since the last tick the thread has `used` a time, for which ticks have counted `ticked`.
  void observe(int64_t used, uint64_t ticked, Breaks breaks, uint64_t wall_time);

  bool is_fair() const;

 private:
  // Common paces, such as 50 or 1,000 Hz, repeat within a cycle of 0.2 s. Each tick of that has a slot.
  static constexpr unsigned kMostSlots = 200;

  bool are_too_many_or_few(int64_t sigmas) const;
  bool do_sleeps_follow_ticks(int64_t sigmas) const;
  bool wakes_on_shared_core() const;
  void fade();

  const uint64_t tick_;
  const int64_t tolerance_;
  const unsigned slot_count_;
  uint64_t period_ = 0;
  bool is_suspect_ = false;
  unsigned observed_ = 0;
  unsigned steady_ = 0;  // The latest ticks in a row between which the thread ran without a break.

  // In microseconds. An error is what was used less what was ticked.
  int64_t ticked_ = 0;
  int64_t errors_ = 0;
  int64_t squared_errors_ = 0;

  // How often each tick of the cycle was the first after a sleep, and how many pairs of those share a slot.
  uint8_t wakes_by_slot_[kMostSlots] = {};
  int64_t wakes_ = 0;
  int64_t pairs_ = 0;
  int64_t preemptions_ = 0;
};

}  // namespace plumbline::run
