// Times short calls by the processor's counter. Reading the clock waits for all earlier instructions to end,
// and a round trip of messages would read it four times.
#pragma once

#include "hpcrun/arch/arch.hpp"

namespace plumbline::run::mpi {

class Stopwatch {
 public:
  // Learns the counter's rate from the time between the two. If that fails, it goes on reading the clock.
  void begin_calibration();
  void end_calibration();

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
