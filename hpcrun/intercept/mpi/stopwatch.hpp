// Times short calls by the processor's counter. Reading the clock waits for all earlier instructions to end,
// and a round trip of messages would read it four times.
#pragma once

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/small_file.hpp"

namespace plumbline::run::mpi {

class Stopwatch {
 public:
  // Learns the counter's rate from the time until `end_calibration`. If that fails, it goes on reading the
  // clock.
  void begin_calibration() {
    // The kernel uses the counter only if it runs evenly, and alike on all cores.
    const auto source = start_of_file<64>("/sys/devices/system/clocksource/clocksource0/current_clocksource");
    if (source.view() == Text<64>(arch::kCounterName, "\n").view()) first_ = Mark::take();
  }

  void end_calibration() {
    constexpr uint64_t kPrecision = 10'000;
    if (first_.latest == 0) return;
    const Mark last = Mark::take();
    const uint64_t least = last.earliest - first_.latest;
    const uint64_t most = last.latest - first_.earliest;
    if (last.count <= first_.count || (most - least) * kPrecision > least) return;
    scale_ = (static_cast<unsigned __int128>(least) << kFractionBits) / (last.count - first_.count);
  }

  // As now() to within some tens of nanoseconds, and never less than before in this thread.
  uint64_t read() const {
    const uint64_t passed = nanoseconds_in(arch::read_counter() - anchor_.count);
    const uint64_t time = scale_ != 0 && passed < kTrusted ? anchor_.time + passed : set_anchor();
    return anchor_.latest = std::max(anchor_.latest, time);
  }

 private:
  static constexpr int kFractionBits = 32;
  // A time server may change the clock's rate by 0.05%.
  static constexpr uint64_t kTrusted = 50'000;

  struct Anchor {
    uint64_t count;
    uint64_t time;
    uint64_t latest;
  };

  uint64_t nanoseconds_in(uint64_t counts) const {
    return static_cast<unsigned __int128>(counts) * scale_ >> kFractionBits;
  }

  [[gnu::noinline]] uint64_t set_anchor() const {
    constexpr uint64_t kUndisturbed = 150;
    const uint64_t before = arch::read_counter(), time = now(), counts = arch::read_counter() - before;
    if (nanoseconds_in(counts) < kUndisturbed) anchor_ = {before + counts / 2, time, anchor_.latest};
    return time;
  }

  // The counter had this count at some time from `earliest` to `latest`.
  struct Mark {
    static Mark take() { return {now(), arch::read_counter(), now()}; }

    uint64_t earliest = 0;
    uint64_t count = 0;
    uint64_t latest = 0;
  };

  static inline constinit thread_local Anchor anchor_{};
  Mark first_;
  uint64_t scale_ = 0;  // Nanoseconds for a count, in fixed point.
};

}  // namespace plumbline::run::mpi
