#include "hpcprof/findings/findings.hpp"

#include <algorithm>
#include <cmath>

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// With fewer on the busiest thread, only a difference of about a half would stand out from the noise.
constexpr double kEnoughSamples = 50;

}  // namespace

std::string_view Finding::kind_name() const {
  constexpr std::string_view kNames[] = {"imbalance", "serial", "mpi", "io", "hot-loop"};
  return kNames[index_of(kind)];
}

Findings find_problems(const Run& run) {
  const Metric* clock = work_clock(run);
  if (!clock || run.job().ranks.empty()) {
    if (!find_metric(run, MetricRole::kCpuTime) && !find_metric(run, MetricRole::kWallTime)) {
      return {.limitation = "Findings need a clock: measure with -e CPUTIME or -e REALTIME as well."};
    }
    return {.limitation = "There are too few samples to judge: none. Measure a longer run."};
  }
  Search search(run, *clock);
  for (const auto detector :
       {find_rank_imbalance, find_thread_imbalance, find_serial_time, find_io, find_mpi, find_hot_loops})
    detector(search);
  Findings findings{std::move(search.findings)};
  // Unplaced time may belong anywhere. The ticks that lost it may also have misplaced as much again.
  const double unplaced =
      search.job.wall_over_ranks(run.by_profile(*clock, search.tree.calls_of(Activity::kUnplaced))).max;
  const size_t doubted =
      std::erase_if(findings.list, [&](const Finding& finding) { return finding.seconds < 2 * unplaced; });
  std::ranges::stable_sort(findings.list, std::greater(), [](const Finding& finding) {
    return std::pair(finding.kind != Finding::Kind::kHotLoop, finding.seconds);
  });

  if (doubted > 0 || unplaced > search.least_seconds) {
    findings.limitation = "A thread has " + seconds_text(unplaced) +
                          " that no sample could place, so only findings of more than twice that are shown.";
  } else if (run.facts().has_sample_counts && search.span < kEnoughSamples * search.sample_seconds) {
    findings.limitation =
        "There are too few samples to judge well: " +
        count_text(std::round(search.span / search.sample_seconds)) +
        " on the busiest thread. Measure a longer run, or sample faster with -e CPUTIME@f1000.";
  }
  return findings;
}

}  // namespace plumbline::report
