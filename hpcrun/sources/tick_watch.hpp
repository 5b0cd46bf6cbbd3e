#pragma once

#include <algorithm>
#include <cstdint>

#include "libcommon/support/hash.hpp"

namespace plumbline::run {

// Decides which ticks send a thread a signal. The clocks tell how many ticks have found it in the kernel, but
// only a signal at each tells which. At a low rate that would be most of what sampling costs, so there are
// two cheaper ways:
//
// - Ticks are picked at random, as often as the rate asks. Each takes two signals: its own, and one at the
//   tick before.
// - A thread that is hardly ever in the kernel rests. Each tick there, seen or missed, makes us watch a
//   hundred more. So at most 1% of its time is system time that we miss the place of.
class TickWatch {
 public:
  TickWatch(uint64_t tick, uint64_t seed) : tick_(tick), random_(seed) {}

  // The ticks from the last signal to the next.
  uint64_t stride() const { return stride_; }

  // At a signal: takes the times that ticks have counted since the last. Returns the ticked system time that
  // this place stands for.
  uint64_t observe(uint64_t user, uint64_t system) {
    const uint64_t in_user_mode = ticks_in(user), in_kernel = ticks_in(system);
    left_ = std::min(left_ - std::min(left_, in_user_mode) + kPenalty * in_kernel, kPenalty * kRestingStride);
    // After a stride, only a late signal shows that the last tick was one of those in the kernel.
    const bool was_in_kernel = stride_ == 1 ? system > user : system > 0 && ticks_in(user + system) > stride_;
    if (spacing_ == 1) return was_in_kernel ? system : 0;
    uint64_t picked = 0;
    for (until_pick_ -= static_cast<int64_t>(ticks_in(user + system)); until_pick_ <= 0; ++picked) {
      random_ = hash_combine(random_, 1);
      until_pick_ += static_cast<int64_t>(1 + random_ % (2 * spacing_ - 1));
    }
    return was_in_kernel ? picked * spacing_ * tick_ : 0;
  }

  // These two choose the next stride. The second is for a thread whose samples each stand for `period`.
  void watch_all() { stride_ = spacing_ = 1; }
  void watch_few(uint64_t period) {
    constexpr uint64_t kLeastSpacing = 3;  // Or the pairs would save nothing.
    spacing_ = left_ > 0 && period / tick_ >= kLeastSpacing ? period / tick_ : 1;
    stride_ = left_ == 0 ? kRestingStride : spacing_ == 1 ? 1 : std::max<int64_t>(until_pick_ - 1, 1);
  }

 private:
  static constexpr uint64_t kRestingStride = 8;
  static constexpr uint64_t kPenalty = 100;

  uint64_t ticks_in(uint64_t time) const { return (time + tick_ / 2) / tick_; }

  const uint64_t tick_;
  uint64_t random_;
  uint64_t stride_ = 1;
  uint64_t spacing_ = 1;  // The mean, of the ticks that are picked.
  int64_t until_pick_ = 1;
  uint64_t left_ = 0;  // The ticks to watch before a rest.
};

}  // namespace plumbline::run
