// Puts the processes of a run on one clock. Those of one host share a monotonic clock, which is exact.
// Between hosts the wall clocks decide, unless the run itself shows that they disagree.
#pragma once

#include <cmath>

#include "hpcprof/analyze/alignment/messages.hpp"

namespace plumbline::analyze {

// From the times of one host to nanoseconds since the epoch.
struct Clock {
  uint64_t operator()(uint64_t time) const {
    const auto age = static_cast<double>(static_cast<int64_t>(time + offset - origin));
    return time + offset + (drift == 0 ? 0 : std::llround(drift * age));
  }

  uint64_t offset = 0;  // Modulo 2^64.
  uint64_t origin = 0;  // The start of the run, from when it drifts.
  double drift = 0;
};

struct Clocks {
  std::vector<Clock> of_image;
  bool are_several = false;
  // The hosts whose wall clock was wrong by a millisecond or more, and by how much at most.
  size_t shifted_hosts = 0;
  uint64_t largest_shift = 0;
  uint64_t worst_inversion = 0;  // By how much a message still arrives before it is sent.
};

Clocks align_clocks(const Measurements& measured, const MessageMatcher& messages, Workers& workers);

}  // namespace plumbline::analyze
