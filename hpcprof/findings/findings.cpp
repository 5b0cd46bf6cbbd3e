#include "hpcprof/findings/findings.hpp"

#include <algorithm>
#include <cmath>

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// With fewer on the busiest thread, only a difference of about a half would stand out from the noise.
constexpr double kEnoughSamples = 50;

struct Unplaced {
  double seconds;  // Of the thread that has most.
  double doubt;    // How large a false finding it could cause.
};

// Ticks that lost some time may have misplaced as much again. But where they lost only system time, the user
// time is sure, and a mean over ranks can be wrong by no more than the mean of what was lost.
Unplaced find_unplaced(const Search& search, const Metric& clock) {
  const auto is_system_time = [&](const Node& node) {
    return search.tree.construct(node.construct).role == ContextRole::kSystemTime;
  };
  const ByProfile all = search.run.by_profile(clock, search.tree.calls_of(Activity::kUnplaced));
  const ByProfile system = search.run.by_profile(clock, search.tree.outermost(is_system_time));
  ByProfile rest = all;
  for (const ProfileId profile : rest.ids()) rest[profile] -= system[profile];
  const Job& job = search.job;
  return {job.wall_over_ranks(all).max, 2 * job.wall_over_ranks(rest).max + job.wall_over_ranks(system).mean};
}

bool is_timed_exactly(const Run& run, const Finding& finding) {
  if (finding.kind == Finding::Kind::kLock || finding.kind == Finding::Kind::kPlacement ||
      finding.kind == Finding::Kind::kGpu)
    return true;
  const bool is_mpi = finding.kind == Finding::Kind::kMpi;
  return (is_mpi || finding.kind == Finding::Kind::kIo) &&
         !clock_for(run, is_mpi ? Activity::kMpi : Activity::kIo)->is_sampled;
}

}  // namespace

std::string_view Finding::kind_name() const {
  constexpr std::string_view kNames[] = {"imbalance", "serial", "mpi",       "io",    "hot-loop", "late",
                                         "lock",      "system", "placement", "build", "gil",      "python",
                                         "import",    "hang",   "gpu-idle",  "gpu"};
  return kNames[index_of(kind)];
}

std::string Finding::where() const {
  const std::string line = place_text(place);
  const bool is_in_path = line.empty() || (!path.empty() && path.back() == std::string(kLoopPrefix) + line);
  return path_text(path) + (is_in_path ? "" : ", at " + line);
}

namespace {

Findings find_in_samples(const Run& run) {
  const Metric* clock = work_clock(run);
  if (!clock || run.job().ranks.empty()) {
    if (!find_metric(run, MetricRole::kCpuTime) && !find_metric(run, MetricRole::kWallTime)) {
      return {.limitation = "Findings need a clock: measure with -e CPUTIME or -e REALTIME as well."};
    }
    return {.limitation = "There are too few samples to judge: none. Measure a longer run."};
  }
  Search search(run, *clock);
  for (const auto detector :
       {find_rank_imbalance, find_thread_imbalance, find_process_imbalance, find_serial_time, find_io,
        find_locks, find_latecomers, find_mpi, find_system_time, find_build_faults, find_hot_loops,
        find_python, find_gpu, find_shared_cores})
    detector(search);
  Findings findings{std::move(search.findings)};
  const Unplaced unplaced = find_unplaced(search, *clock);
  const size_t doubted = std::erase_if(findings.list, [&](const Finding& finding) {
    return !is_timed_exactly(run, finding) && finding.seconds < unplaced.doubt;
  });
  std::ranges::stable_sort(findings.list, {}, [](const Finding& finding) {
    return std::pair(finding.standing, -finding.seconds);
  });

  if (doubted > 0 || unplaced.seconds > search.least_seconds) {
    findings.limitation = "A thread has " + seconds_text(unplaced.seconds) +
                          " that no sample could place, so findings of less than " +
                          seconds_text(unplaced.doubt) + " are left out.";
  } else if (run.facts().has_sample_counts && search.span < kEnoughSamples * search.sample_seconds) {
    findings.limitation =
        "There are too few samples to judge well: " +
        count_text(std::round(search.span / search.sample_seconds)) +
        " on the busiest thread. Measure a longer run, or sample faster with -e CPUTIME@f1000.";
  }
  return findings;
}

}  // namespace

Findings find_problems(const Run& run) {
  const database::Facts& facts = run.facts();
  std::optional<Finding> standstill;
  if (std::ranges::any_of(facts.processes, is_unfinished))
    standstill = find_standstill(run, group_stacks(run));
  const double wall = database::seconds_between(facts.start_time, facts.end_time);
  if (standstill && standstill->kind == Finding::Kind::kHang && standstill->seconds > wall / 10) {
    return {{*standstill},
            "The standstill would distort all other findings, so they are left out. `prof-report --until " +
                ratio_text(wall - standstill->seconds) + "` judges what came before."};
  }
  Findings findings = find_in_samples(run);
  if (standstill) findings.list.insert(findings.list.begin(), *standstill);
  return findings;
}

}  // namespace plumbline::report
