#pragma once

#include <cstdint>

#include "hpcrun/base/system.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {

// A period that changes every few dozen samples, so that a program with a fixed rhythm cannot stay in step.
class VariedPeriod {
 public:
  static constexpr unsigned kBatch = 32;

  // A batch may still keep step with a shorter rhythm. Where samples are few, `varies_each` prevents that.
  void reset(uint64_t mean, bool varies_each = false) {
    mean_ = mean;
    varies_each_ = varies_each;
    random_ = hash_combine(now(), reinterpret_cast<uintptr_t>(this));
    samples_ = 0;
    vary();
  }

  uint64_t mean() const { return mean_; }
  uint64_t value() const { return mean_ + deviation_; }

  // Counts a sample. True if the period has changed.
  bool count() {
    if (!varies_each_ && ++samples_ % kBatch != 0) return false;
    // Each deviation is followed by its opposite, so even a short run has the mean rate.
    if (varies_each_ || samples_ % (2 * kBatch) == 0) {
      vary();
    } else {
      deviation_ = -deviation_;
    }
    return true;
  }

 private:
  // For one sample by up to 25%. For a batch by 3% to 9%: even the least drifts through a whole period.
  void vary() {
    random_ = hash_combine(random_, 1);
    deviation_ = static_cast<int64_t>(varies_each_ ? random_ % (mean_ / 2 + 1) - mean_ / 4
                                                   : mean_ * (310 + random_ % 600) / 10000);
  }

  uint64_t mean_ = 0;
  int64_t deviation_ = 0;
  uint64_t random_ = 0;
  unsigned samples_ = 0;
  bool varies_each_ = false;
};

}  // namespace plumbline::run
