// Sorts the starts of prof-run into runs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace plumbline::analyze {

// A start of prof-run for one rank. One with several ranks or none is given a job of its own.
struct RankLaunch {
  uint64_t job = 0;
  uint32_t ranks = 0;
  int32_t rank = 0;
  uint64_t host = 0;
  uint64_t time = 0;  // On the host's wall clock, which may be wrong.
};

// Numbers the runs from 0, in no order, and returns that of each launch. Launches of one job are one run,
// unless a rank comes again: job ids repeat, and some launchers have none.
std::vector<uint32_t> assign_runs(std::span<const RankLaunch> launches);

}  // namespace plumbline::analyze
