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

  // Nanoseconds since no particular time.
  uint64_t read() const {
    return scale_ ? static_cast<unsigned __int128>(arch::read_counter()) * scale_ >> kFractionBits : now();
  }

 private:
  static constexpr int kFractionBits = 32;

  // The counter had this count at some time from `earliest` to `latest`.
  struct Mark {
    static Mark take() { return {now(), arch::read_counter(), now()}; }

    uint64_t earliest = 0;
    uint64_t count = 0;
    uint64_t latest = 0;
  };

  Mark first_;
  uint64_t scale_ = 0;  // Nanoseconds for a count, in fixed point.
};

}  // namespace plumbline::run::mpi
