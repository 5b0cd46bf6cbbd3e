// Puts the processes of a run on one clock. Those of one host share a monotonic clock, which is exact.
// Between hosts the wall clocks decide, unless the run itself shows that they disagree.
#pragma once

#include "hpcprof/analyze/alignment/messages.hpp"

namespace plumbline::analyze {

struct Clocks {
  // What to add, modulo 2^64, to the times of each image to get nanoseconds since the epoch.
  std::vector<uint64_t> offsets;
  // The hosts whose wall clock was wrong by a millisecond or more, and by how much at most.
  size_t shifted_hosts = 0;
  uint64_t largest_shift = 0;
};

Clocks align_clocks(std::span<const ImageFacts> images, const MessageMatcher& messages, Workers& workers);

}  // namespace plumbline::analyze
