#include "hpcprof/report/findings/findings.hpp"

#include <algorithm>
#include <cmath>

#include "hpcprof/report/findings/teams.hpp"
#include "hpcprof/report/model/clocks.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// With fewer on the busiest thread, only a difference of about a half would stand out from the noise.
constexpr double kEnoughSamples = 50;

double most_unplaced_time(const Inquiry& inquiry) {
  const ByProfile seconds = inquiry.run.by_profile(inquiry.clock, inquiry.tree.calls_of(Activity::kUnplaced));
  return Statistics::of(inquiry.job.wall_by_rank(seconds)).max;
}

}  // namespace

std::string_view Finding::kind_name() const {
  constexpr std::string_view kNames[] = {"imbalance", "serial", "mpi", "io", "hot-loop"};
  return kNames[static_cast<int>(kind)];
}

Findings find_problems(const Run& run) {
  const Metric* clock = work_clock(run);
  if (!clock || run.job().ranks.empty()) {
    if (!run.find_metric(kCpuTime) && !run.find_metric(kRealTime)) {
      return {.limitation = "Findings need a clock: measure with -e CPUTIME or -e REALTIME as well."};
    }
    return {.limitation = "There are too few samples to judge: none. Measure a longer run."};
  }
  const Inquiry inquiry(run, *clock);
  const Teams teams(inquiry);
  Findings findings;
  const auto add = [&](const std::vector<Finding>& more) {
    findings.list.insert(findings.list.end(), more.begin(), more.end());
  };
  std::vector<Delay> delays;
  add(find_rank_imbalance(inquiry, delays));
  add(find_thread_imbalance(inquiry, teams));
  add(find_serial_time(inquiry, teams));
  add(find_io(inquiry, delays));
  add(find_mpi(inquiry, delays));
  add(find_hot_loops(inquiry));
  // Time that is unplaced may belong anywhere, and so ticks that lost it may have misplaced as much.
  const double unplaced = most_unplaced_time(inquiry);
  const size_t doubted =
      std::erase_if(findings.list, [&](const Finding& finding) { return finding.seconds < 2 * unplaced; });
  std::stable_sort(findings.list.begin(), findings.list.end(), [](const Finding& a, const Finding& b) {
    return std::pair(a.kind != Finding::Kind::kHotLoop, a.seconds) >
           std::pair(b.kind != Finding::Kind::kHotLoop, b.seconds);
  });

  if (doubted > 0 || unplaced > inquiry.least_seconds) {
    findings.limitation = "A thread has " + seconds_text(unplaced) +
                          " that no sample could place, so only findings of more than twice that are shown.";
  } else if (run.facts() && inquiry.span < kEnoughSamples * inquiry.sample_seconds) {
    findings.limitation =
        "There are too few samples to judge well: " +
        count_text(std::round(inquiry.span / inquiry.sample_seconds)) +
        " on the busiest thread. Measure a longer run, or sample faster with -e CPUTIME@f1000.";
  }
  return findings;
}

}  // namespace plumbline::report
