#include "hpcprof/query/job_summary.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {
namespace {

// In the order of the table.
enum Use {
  kCompute,
  kSystem,
  kMpi,
  kOpenMpWait,
  kIo,
  kOtherWait,
  kUnplaced,
  kCoreWait,
  kBlocked,
  kDropped,
  kUnknown,
  kPaused,
  kUses
};

struct Category {
  std::string_view key;
  std::string_view label;
  std::vector<Activity> activities;  // None if it is from the ledger.
};

const Category kCategories[kUses] = {
    {"compute", "compute", {Activity::kWork}},
    {"system", "system", {Activity::kWork}},
    {"mpi", "MPI", {Activity::kMpi}},
    {"openmp_wait", "OpenMP waiting", {Activity::kOpenMpWait}},
    {"io", "I/O", {Activity::kIo}},
    {"other_wait", "other waiting", {Activity::kOtherWait, Activity::kSleep}},
    {"unplaced", "unplaced", {Activity::kUnplaced, Activity::kBackground}},
    {kCoreWaitKey, "waiting for a core"},
    {kBlockedKey, "blocked"},
    {"dropped", "dropped"},
    {kUnknownKey, "unknown"},
    {kPausedKey, "paused"},
};

// The wall time of a thread or a rank, by what became of it.
struct Uses : std::array<double, kUses> {
  double sum(Use end) const { return std::accumulate(begin(), begin() + end, 0.0); }
};

double less(double time, double part) { return std::max(time - part, 0.0); }

ByProfile seconds_in(const Run& run, const Metric& clock, const std::vector<Activity>& activities) {
  const auto belongs = [&](const Node& node) { return std::ranges::count(activities, node.activity) > 0; };
  if (activities[0] != Activity::kWork)
    return run.by_profile(clock, run.tree().outermost_beyond_work(belongs));
  return run.by_profile(clock, kRoot, run.tree().outermost_beyond_work(std::not_fn(belongs)));
}

// Divides wall time among its uses. The ledgers give exact totals, and the clocks say what they went to.
class TimeSplitter {
 public:
  explicit TimeSplitter(const Run& run) : job_(run.job()) {
    const Metric* sampled = clock_for(run, Activity::kWork);
    sees_wall_time_ = sampled && sampled->role == MetricRole::kWallTime;
    timed_beyond_samples_.resize(job_.profiles.size());
    for (int use = kCompute; use <= kUnplaced; ++use) {
      if (use == kSystem) continue;
      const std::vector<Activity>& activities = kCategories[use].activities;
      const Metric* clock = clock_for(run, activities[0]);
      seconds_[use] = clock ? seconds_in(run, *clock, activities) : ByProfile(job_.profiles.size());
      if (!sampled || clock == sampled) continue;
      const ByProfile in_samples = seconds_in(run, *sampled, activities);
      for (const ProfileId i : in_samples.ids()) timed_beyond_samples_[i] += seconds_[use][i] - in_samples[i];
    }
    split_off_system_time(run);
  }

  Uses of_rank(const Rank& rank) const {
    Uses sum{};
    double wall = 0;
    for (const ProfileId profile : rank.profiles) {
      const Profile& thread = job_.profiles[profile];
      const Uses uses = of_thread(profile);
      // A pool's spare threads would make any program seem blocked.
      const bool is_idle =
          !thread.is_main && thread.role != ProfileRole::kOpenMpWorker &&
          std::max(uses.sum(kCoreWait), thread.ledger.running) < thread.ledger.measured() / 100;
      wall += is_idle ? uses.sum(kCoreWait) : thread.ledger.measured();
      for (int use = 0; use < (is_idle ? kCoreWait : kUses); ++use) sum[use] += uses[use];
    }
    sum[kUnknown] = less(wall, sum.sum(kUnknown));
    return sum;
  }

 private:
  // What MPI, I/O and waits spend in the kernel stays with them.
  void split_off_system_time(const Run& run) {
    ByProfile& system = seconds_[kSystem] = ByProfile(job_.profiles.size());
    const Metric* clock = find_metric(run, MetricRole::kSystemTime);
    if (!clock || !clock->has_cost) return;
    for (const auto& [use, activity] :
         {std::pair(kCompute, Activity::kWork), {kUnplaced, Activity::kUnplaced}}) {
      const ByProfile in_kernel = seconds_in(run, *clock, {activity});
      for (const ProfileId i : system.ids()) {
        const double part = std::min(in_kernel[i], seconds_[use][i]);
        seconds_[use][i] -= part;
        system[i] += part;
      }
    }
  }

  Uses of_thread(ProfileId profile) const {
    const database::Ledger& ledger = job_.profiles[profile].ledger;
    Uses uses{};
    for (int use = kCompute; use <= kUnplaced; ++use) uses[use] = seconds_[use][profile];
    uses[kPaused] = ledger.paused;
    if (sees_wall_time_) {
      uses[kDropped] = ledger.dropped_real_time;
      // Whatever the function is called, a thread cannot have computed while it was blocked.
      if (ledger.blocked > 0)
        uses[kBlocked] = std::min(uses[kCompute],
                                  less(uses[kCompute] + uses[kSystem], ledger.measured() - ledger.blocked));
      uses[kCompute] -= uses[kBlocked];
    } else {
      uses[kDropped] = ledger.dropped_cpu_time;
      // Timed calls already include time off the core, of unknown kind. So it is taken from both kinds.
      const double in_calls = std::max(timed_beyond_samples_[profile], 0.0);
      uses[kCoreWait] = less(ledger.queued, in_calls);
      uses[kBlocked] = less(ledger.blocked, in_calls);
    }
    return uses;
  }

  const Job& job_;
  bool sees_wall_time_ = false;
  std::array<ByProfile, kUnplaced + 1> seconds_;
  ByProfile timed_beyond_samples_;
};

class Measures {
 public:
  Measures(const Job& job, bool lists_ranks) : job_(job), lists_ranks_(lists_ranks) {}

  // `value_of` takes an index into Job::ranks. A measure that is unknown for every rank is left out.
  void add(JobMeasure measure, const auto& value_of) {
    std::vector<double> known;
    std::optional<double> most;
    size_t holder = 0;
    for (size_t rank = 0; rank < job_.ranks.size(); ++rank) {
      const std::optional<double> value = value_of(rank);
      if (lists_ranks_) measure.by_rank.push_back(value);
      if (value) known.push_back(*value);
      if (value > most) most = value, holder = rank;
    }
    measure.statistics = Statistics::of(known);
    measure.statistics.max_holder = holder;
    if (most) list.push_back(std::move(measure));
  }

  void add_fact(JobMeasure measure, std::optional<double> Rank::*fact) {
    add(std::move(measure), [&](size_t rank) { return job_.ranks[rank].*fact; });
  }

  std::vector<JobMeasure> list;

 private:
  const Job& job_;
  const bool lists_ranks_;
};

void add_uses(const Run& run, Measures& measures) {
  const TimeSplitter splitter(run);
  std::vector<Uses> by_rank;
  by_rank.reserve(run.job().ranks.size());
  double total = 0;
  for (const Rank& rank : run.job().ranks) total += by_rank.emplace_back(splitter.of_rank(rank)).sum(kPaused);

  for (int use = 0; use < kUses; ++use) {
    const Category& category = kCategories[use];
    const bool is_known = category.activities.empty() ? run.facts().is_timed
                                                      : clock_for(run, category.activities[0]) != nullptr;
    if (!is_known || (use == kSystem && !find_metric(run, MetricRole::kSystemTime))) continue;
    measures.add({.key = category.key,
                  .label = category.label,
                  .is_remainder = use >= kUnplaced,
                  .is_seldom_zero = use >= kUnplaced || use == kSystem},
                 [&](size_t rank) { return by_rank[rank][use]; });
    if (total > 0 && use != kPaused) measures.list.back().share = measures.list.back().statistics.sum / total;
  }
}

}  // namespace

std::vector<JobMeasure> summarise_job(const Run& run, bool lists_ranks) {
  Measures measures(run.job(), lists_ranks);
  measures.add_fact({"wall", "wall time"}, &Rank::wall_seconds);
  add_uses(run, measures);
  measures.add_fact({"peak_memory", "peak memory", Metric::Unit::kBytes}, &Rank::peak_resident_bytes);
  measures.add_fact({"peak_heap", "peak heap", Metric::Unit::kBytes}, &Rank::peak_heap_bytes);
  return std::move(measures.list);
}

ByProfile own_costs(const Run& run, const Metric& metric) {
  return run.by_profile(metric, kRoot, run.tree().calls_of(Activity::kBackground));
}

ProfileIds working_threads(const Run& run, const Metric& metric) {
  const ByProfile own = own_costs(run, metric);
  ProfileIds working;
  for (const Rank& rank : run.job().ranks) {
    for (const ProfileId profile : rank.profiles) {
      if (own[profile] > 0 || run.job().profiles[profile].role == ProfileRole::kOpenMpWorker)
        working.push_back(profile);
    }
  }
  return working;
}

}  // namespace plumbline::report
