#pragma once

#include <algorithm>
#include <atomic>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {

// Whether measuring is paused, and for how long it has been in all. It is paused when the program says so,
// and outside the stretch of --start-after and --duration. Any thread or handler may use it.
class PauseClock {
 public:
  // Before anything else.
  void limit_to(uint64_t from, uint64_t until) {
    origin_ = now();
    from_ = std::max(from, origin_);
    until_ = std::max(until, from_);
  }
  bool is_limited() const { return origin_ != 0; }
  // The nearest time within the stretch. The program's pauses are timed by this.
  uint64_t within_limits(uint64_t time) const {
    return is_limited() ? std::clamp(time, from_, until_) : time;
  }

  bool is_paused() const {
    if (is_limited()) [[unlikely]] {
      if (const uint64_t time = now(); time != within_limits(time)) return true;
    }
    return state_.load(std::memory_order_relaxed) < 0;
  }

  void set_paused(bool pauses) {
    for (int64_t state = state_; (state < 0) != pauses;) {
      const auto time = static_cast<int64_t>(within_limits(now()));
      if (state_.compare_exchange_weak(state, pauses ? state - time : state + time)) break;
    }
  }

  uint64_t total() const {
    const int64_t state = state_;
    if (state >= 0 && !is_limited()) return state;
    const uint64_t time = now();
    const uint64_t outside = is_limited() ? (time - origin_) - (within_limits(time) - from_) : 0;
    return outside + (state < 0 ? state + within_limits(time) : state);
  }

 private:
  // The total of the program's pauses. During one, the time of its start is taken off, which makes it
  // negative.
  std::atomic<int64_t> state_ = 0;
  uint64_t origin_ = 0;
  uint64_t from_ = 0;
  uint64_t until_ = 0;
};

}  // namespace plumbline::run
