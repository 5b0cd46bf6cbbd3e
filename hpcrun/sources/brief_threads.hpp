// Threads that end before their second sample. Ticks find them by chance, and on a contended core, where each
// starts just after one, too seldom. But their CPU time is known when they end, so the samples of those that
// run the same function are made to add up to it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

#include "libcommon/support/hash.hpp"

namespace plumbline::run {

class BriefThreads {
 public:
  static BriefThreads& running(uintptr_t function) { return all()[hash_combine(0, function) % all().size()]; }

  // In a forked child.
  static void forget_all() {
    for (BriefThreads& each : all()) each.owed_ = 0;
  }

  // The caller's first sample would weigh `estimate`, but cannot weigh less than `least`.
  uint64_t correct(uint64_t estimate, uint64_t least) {
    const int64_t owed = owed_.exchange(0);
    const int64_t paid = std::max(owed, static_cast<int64_t>(least - estimate));
    owed_ += owed - paid;
    return estimate + paid;
  }

  // One has ended. Returns all that is owed, once that is more than `most`: no sample seems to be coming.
  uint64_t add(uint64_t used, uint64_t estimate, uint64_t most) {
    int64_t owed = owed_ += static_cast<int64_t>(used - estimate);
    return owed > static_cast<int64_t>(most) && owed_.compare_exchange_strong(owed, 0) ? owed : 0;
  }

 private:
  static std::span<BriefThreads> all() {
    static constinit BriefThreads kinds[256];
    return kinds;
  }

  std::atomic<int64_t> owed_ = 0;  // Negative if their samples weighed too much.
};

}  // namespace plumbline::run
