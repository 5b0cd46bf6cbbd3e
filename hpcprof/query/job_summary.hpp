// Where each rank's time and memory went.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

inline constexpr std::string_view kCoreWaitKey = "core_wait";
inline constexpr std::string_view kBlockedKey = "blocked";
inline constexpr std::string_view kUnknownKey = "unknown";
inline constexpr std::string_view kPausedKey = "paused";

struct JobMeasure {
  std::string_view key;
  std::string_view label;
  Metric::Unit unit = Metric::Unit::kSeconds;
  // As Job::ranks, if it was asked for. Time is summed over the rank's threads.
  std::vector<std::optional<double>> by_rank;
  Statistics statistics;  // Over the ranks for which it is known. The holder is an index into Job::ranks.
  std::optional<double> share;  // Of the threads' wall time, without pauses.
  bool is_remainder = false;    // No call path has this time.
  bool is_seldom_zero = false;

  bool is_worth_showing() const {
    return statistics.max > 0 && (!is_seldom_zero || share.value_or(1) >= 0.005);
  }
};

// Wall time, what became of it, and peak memory. What is unknown for every rank is left out.
std::vector<JobMeasure> summarise_job(const Run& run, bool lists_ranks = false);

// Each thread's cost, without what MPI does unasked.
ByProfile own_costs(const Run& run, const Metric& metric);

// The threads of the selected ranks that have a cost or are OpenMP workers, without MPI's own.
ProfileIds working_threads(const Run& run, const Metric& metric);

}  // namespace plumbline::report
