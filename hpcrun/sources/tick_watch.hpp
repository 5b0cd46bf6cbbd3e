#pragma once

#include <algorithm>
#include <cstdint>

namespace plumbline::run {

// Decides whether a thread needs a signal at every tick. Only that tells which tick found it in the kernel,
// but for a thread that is hardly ever there it would be half of what sampling costs.
//
// Each tick in the kernel, seen or missed, makes us watch a hundred more. So at most 1% of a thread's time is
// system time that we miss the place of.
class TickWatch {
 public:
  static constexpr uint64_t kStride = 8;  // While we do not watch, one tick in so many sends a signal.

  // Takes the numbers of ticks since the last signal.
  void observe(uint64_t in_user_mode, uint64_t in_kernel) {
    left_ = std::min(left_ - std::min(left_, in_user_mode) + kPenalty * in_kernel, kPenalty * kStride);
  }

  bool is_needed() const { return left_ > 0; }

 private:
  static constexpr uint64_t kPenalty = 100;

  uint64_t left_ = 0;
};

}  // namespace plumbline::run
