#pragma once

#include <atomic>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {

// Whether measuring is paused, and for how long it has been in all. Any thread or handler may use it.
class PauseClock {
 public:
  bool is_paused() const { return state_.load(std::memory_order_relaxed) < 0; }

  void set_paused(bool pauses) {
    for (int64_t state = state_; (state < 0) != pauses;) {
      const auto time = static_cast<int64_t>(now());
      if (state_.compare_exchange_weak(state, pauses ? state - time : state + time)) break;
    }
  }

  uint64_t total() const {
    const int64_t state = state_;
    return state < 0 ? state + now() : state;
  }

 private:
  // The total. During a pause, the time of its start is taken off, which makes it negative.
  std::atomic<int64_t> state_ = 0;
};

}  // namespace plumbline::run
