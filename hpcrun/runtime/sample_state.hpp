#pragma once

#include "hpcrun/settings/settings.hpp"
#include "hpcrun/store/profile.hpp"

namespace plumbline::run {

// What a thread keeps from one sample to the next.
struct SampleState {
  // For each source, the weight of the samples that came while the thread was in the profiler.
  struct {
    std::atomic<uint64_t> amount, unplaced;
  } deferred[Settings::kMaxEvents];
  std::atomic<bool> has_deferred = false;

  uint32_t signal_count = 0;
  uint64_t walk_time = 0;      // How long the last walk took.
  uint64_t resting_until = 0;  // After a long walk, samples go to `last_node` for a while.
  NodeRef last_node{};
};

}  // namespace plumbline::run
