#pragma once

#include <cstdint>

#include "hpcrun/base/system.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {

// A period that changes every few dozen samples, so that a program with a fixed rhythm cannot stay in step.
class VariedPeriod {
 public:
  static constexpr unsigned kBatch = 32;

  void reset(uint64_t mean) {
    mean_ = mean;
    random_ = hash_combine(now(), reinterpret_cast<uintptr_t>(this));
    samples_ = 0;
    vary();
  }

  uint64_t mean() const { return mean_; }
  uint64_t value() const { return mean_ + deviation_; }

  // Counts a sample. True if the period has changed.
  bool count() {
    if (++samples_ % kBatch != 0) return false;
    // Each deviation is followed by its opposite, so even a short run has the mean rate.
    if (samples_ % (2 * kBatch) == 0) {
      vary();
    } else {
      deviation_ = -deviation_;
    }
    return true;
  }

 private:
  // By 3% to 9%. Even the least drifts through a whole period within a batch.
  void vary() {
    random_ = hash_combine(random_, 1);
    deviation_ = static_cast<int64_t>(mean_ * (310 + random_ % 600) / 10000);
  }

  uint64_t mean_ = 0;
  int64_t deviation_ = 0;
  uint64_t random_ = 0;
  unsigned samples_ = 0;
};

}  // namespace plumbline::run
