#pragma once

#include <algorithm>
#include <cstdint>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {

// Estimates what a counter would have counted, had it run all the time. The kernel rotates counters when
// there are too few. Samples come only while one runs, so the ratio of one interval is biased, and that of
// the totals is used.
class ScaledCount {
 public:
  // Takes what has passed since the last call, and returns the part of the estimate that belongs to it.
  uint64_t add(uint64_t count, uint64_t enabled, uint64_t running) {
    count_ += count;
    enabled_ += enabled;
    running_ += running;
    // A longer pause is no rotation: the thread was on a core without this counter, and ran other code.
    constexpr uint64_t kMostTurns = 16;
    constexpr uint64_t kLongestTick = 10 * kMillisecond;
    rotating_ += std::min(enabled, kMostTurns * (running + kLongestTick));
    const uint64_t amount = std::max(count, std::min(scaled(count, rotating_), beyond_given(rotating_)));
    given_ += amount;
    return amount;
  }

  // What `add` has not given of the whole estimate.
  uint64_t take_rest() {
    const uint64_t amount = beyond_given(enabled_);
    given_ += amount;
    return amount;
  }

  // Counters that are read one after another differ a little in their times, even if none ever paused.
  bool is_estimate() const { return running_ > 0 && running_ < enabled_ - enabled_ / 100; }
  bool has_never_run() const { return running_ == 0 && enabled_ > 0; }

 private:
  uint64_t scaled(uint64_t count, uint64_t time) const {
    return running_ > 0 && running_ < time
               ? static_cast<uint64_t>(static_cast<unsigned __int128>(count) * time / running_)
               : count;
  }
  uint64_t beyond_given(uint64_t time) const { return std::max(scaled(count_, time), given_) - given_; }

  uint64_t count_ = 0;
  uint64_t enabled_ = 0;
  uint64_t running_ = 0;
  uint64_t rotating_ = 0;  // The part of `enabled_` in which it took turns.
  uint64_t given_ = 0;
};

}  // namespace plumbline::run
