#pragma once

#include <algorithm>
#include <atomic>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// In Hz. The kernel lowers it by itself when interrupts take long, so it is read again each second.
inline uint64_t kernel_rate_limit() {
  static constinit std::atomic<uint64_t> limit = 2 * kHighestRate;
  static constinit std::atomic<uint64_t> next_reading = 0;
  if (const uint64_t time = now(); time >= next_reading) {
    next_reading = time + kSecond;
    const auto text = start_of_file<24>("/proc/sys/kernel/perf_event_max_sample_rate");
    if (const uint64_t value = text.number_after("").value_or(0)) limit = value;
  }
  return limit;
}

// The kernel stops a hardware counter for the rest of a tick in which it overflows too often, and its events
// are lost. This keeps a counter to half of that. Events that our own handler causes could also leave the
// program no time at all.
class ThrottleGuard {
 public:
  using RateLimit = uint64_t (*)();

  // Counts an overflow. Returns by what factor the period should grow, which is nearly always 1.
  uint64_t count(RateLimit rate_limit) {
    const uint64_t time = now();
    ++overflows_;
    if (in_tick_ == 0 || time - tick_start_ >= tick_) {
      if (tick_ == 0) tick_ = tick_length();
      tick_start_ = time;
      in_tick_ = 0;
    }
    if (++in_tick_ == 1) return 1;
    const uint64_t allowed = (rate_limit() * tick_ + kSecond - 1) / kSecond;
    throttled_ticks_ += in_tick_ == std::max<uint64_t>(allowed, 2);
    if (in_tick_ != std::max<uint64_t>(std::min(allowed / 2, kHighestRate * tick_ / kSecond), 2)) return 1;
    constexpr uint64_t kLargestStep = 16;
    return std::min(tick_ / (time - tick_start_ + 1) + 1, kLargestStep);
  }

  // Whether it was stopped often enough to matter.
  bool has_lost_counts() const { return throttled_ticks_ > 1 && 100 * throttled_ticks_ > overflows_; }

 private:
  uint64_t tick_ = 0;
  uint64_t tick_start_ = 0;
  uint64_t in_tick_ = 0;
  uint64_t overflows_ = 0;
  uint64_t throttled_ticks_ = 0;
};

}  // namespace plumbline::run
