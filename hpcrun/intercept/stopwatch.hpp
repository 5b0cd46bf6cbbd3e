// Tells the time by the processor's counter. Reading the clock waits for all earlier instructions to end, and
// a round trip of messages would read it four times.
#pragma once

#include <algorithm>
#include <atomic>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/small_file.hpp"

namespace plumbline::run {

// For one thread. It reads the clock often enough to stay with it, and learns the counter's rate from that.
class Stopwatch {
 public:
  // As now() to within about 100 ns, and never less than before.
  uint64_t read() {
    const uint64_t counts = arch::read_counter() - anchor_.count;
    const uint64_t time =
        counts < trusted_counts_ ? anchor_.time + (counts * scale_ >> kFractionBits) : set_anchor();
    return latest_ = std::max(latest_, time);
  }

 private:
  static constexpr int kFractionBits = 32;
  // A time server may change the clock's rate by 0.05%.
  static constexpr uint64_t kTrusted = 50'000;

  struct Mark {
    uint64_t count = 0;
    uint64_t time = 0;
  };

  // The kernel uses the counter only if it runs evenly, and alike on all cores.
  static bool is_counter_sound() {
    static constinit std::atomic<int> known = -1;
    if (known < 0) {
      const auto source =
          start_of_file<64>("/sys/devices/system/clocksource/clocksource0/current_clocksource");
      known = source.view() == Text<64>(arch::kCounterName, "\n").view();
    }
    return known;
  }

  [[gnu::noinline]] uint64_t set_anchor() {
    constexpr uint64_t kUndisturbed = 150, kShortestBase = 2 * kMillisecond, kLongestBase = kSecond;
    if (!is_counter_sound()) return now();
    const uint64_t before = now(), count = arch::read_counter(), after = now();
    if (after - before > kUndisturbed) return after;
    anchor_ = {count, before + (after - before) / 2};
    const uint64_t base = anchor_.time - base_.time;
    if (base < kShortestBase) return after;
    if (base < kLongestBase && count > base_.count) {
      scale_ = (base << kFractionBits) / (count - base_.count);
      trusted_counts_ = (count - base_.count) * kTrusted / base;
    }
    base_ = anchor_;
    return after;
  }

  Mark anchor_;
  Mark base_;           // Since when the rate is being measured.
  uint64_t scale_ = 0;  // Nanoseconds for a count, in fixed point.
  uint64_t trusted_counts_ = 0;
  uint64_t latest_ = 0;
};

inline constinit thread_local Stopwatch stopwatch;

}  // namespace plumbline::run
