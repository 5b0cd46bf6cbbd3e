#pragma once

#include <algorithm>
#include <cstdint>

namespace plumbline::run::gpu {

// The latest stretches of time in which any thread waited for a device. Zeros are an empty one.
class HostWaits {
 public:
  void begin(uint64_t time) {
    if (waiters_++ > 0) return;
    const uint64_t sum = waited_until(time);
    at(count_++) = {time, UINT64_MAX, sum};
  }

  void end(uint64_t time) {
    if (waiters_ > 0 && --waiters_ == 0) at(count_ - 1).end = time;
  }

  uint64_t between(uint64_t start, uint64_t end) { return waited_until(end) - waited_until(start); }

 private:
  static constexpr uint64_t kKept = 1 << 15;

  struct Stretch {
    uint64_t start;
    uint64_t end;
    uint64_t sum_before;
  };

  Stretch& at(uint64_t number) { return stretches_[number % kKept]; }

  uint64_t waited_until(uint64_t time) {
    if (count_ == 0) return 0;
    uint64_t low = count_ - std::min(count_, kKept), high = count_ - 1;
    if (at(high).start <= time) low = high;
    while (low < high) {
      const uint64_t middle = high - (high - low) / 2;
      at(middle).start <= time ? low = middle : high = middle - 1;
    }
    const Stretch& last = at(low);
    return last.sum_before + std::clamp(time, last.start, last.end) - last.start;
  }

  uint64_t count_;
  uint32_t waiters_;
  Stretch stretches_[kKept];
};

}  // namespace plumbline::run::gpu
