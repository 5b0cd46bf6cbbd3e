#include "hpcprof/report/model/job_summary.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "hpcprof/report/model/clocks.hpp"

namespace plumbline::report {
namespace {

// In the order of the table.
enum Use {
  kCompute,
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
struct Account : std::array<double, kUses> {
  double sum(Use end) const { return std::accumulate(begin(), begin() + end, 0.0); }
};

double less(double time, double part) { return std::max(time - part, 0.0); }

ByProfile seconds_in(const Run& run, const Metric& clock, const std::vector<Activity>& activities) {
  const auto belongs = [&](const Node& node) {
    return std::find(activities.begin(), activities.end(), node.activity) != activities.end();
  };
  if (activities[0] != Activity::kWork) return run.by_profile(clock, run.tree().outermost(belongs));
  return run.by_profile(clock, kRoot, run.tree().outermost(std::not_fn(belongs)));
}

// Draws up accounts from the ledgers, which are exact, and the clocks, which say where the time went.
class Accountant {
 public:
  explicit Accountant(const Run& run) : job_(run.job()) {
    const Metric* sampled = clock_for(run, Activity::kWork);
    sees_wall_time_ = sampled && sampled->name == kRealTime;
    timed_beyond_samples_.resize(job_.threads.size());
    for (int use = kCompute; use <= kUnplaced; ++use) {
      const std::vector<Activity>& activities = kCategories[use].activities;
      const Metric* clock = clock_for(run, activities[0]);
      seconds_[use] = clock ? seconds_in(run, *clock, activities) : ByProfile(job_.threads.size());
      if (!sampled || clock == sampled) continue;
      const ByProfile in_samples = seconds_in(run, *sampled, activities);
      for (size_t i = 0; i < in_samples.size(); ++i)
        timed_beyond_samples_[i] += seconds_[use][i] - in_samples[i];
    }
  }

  Account of_rank(const Rank& rank) const {
    Account sum{};
    double wall = 0;
    for (const size_t profile : rank.profiles) {
      const Thread& thread = job_.threads[profile];
      const Account account = of_thread(profile);
      // A pool's spare threads would make any program seem blocked.
      const bool is_idle =
          !thread.is_main && !thread.is_openmp_worker &&
          std::max(account.sum(kCoreWait), thread.ledger.running) < thread.ledger.measured() / 100;
      wall += is_idle ? account.sum(kCoreWait) : thread.ledger.measured();
      for (int use = 0; use < (is_idle ? kCoreWait : kUses); ++use) sum[use] += account[use];
    }
    sum[kUnknown] = less(wall, sum.sum(kUnknown));
    return sum;
  }

 private:
  Account of_thread(size_t profile) const {
    const Ledger& ledger = job_.threads[profile].ledger;
    Account account{};
    for (int use = kCompute; use <= kUnplaced; ++use) account[use] = seconds_[use][profile];
    account[kPaused] = ledger.paused;
    if (sees_wall_time_) {
      account[kDropped] = ledger.dropped_real_time;
      // Whatever the function is called, a thread cannot have computed while it was blocked.
      if (ledger.blocked > 0) account[kBlocked] = less(account[kCompute], ledger.measured() - ledger.blocked);
      account[kCompute] -= account[kBlocked];
    } else {
      account[kDropped] = ledger.dropped_cpu_time;
      // A timed call already has its time off the core, of either kind. What is left of each is certain.
      const double in_calls = std::max(timed_beyond_samples_[profile], 0.0);
      account[kCoreWait] = less(ledger.queued, in_calls);
      account[kBlocked] = less(ledger.blocked, in_calls);
    }
    return account;
  }

  const Job& job_;
  bool sees_wall_time_ = false;
  std::array<ByProfile, kUnplaced + 1> seconds_;
  ByProfile timed_beyond_samples_;
};

std::vector<JobMeasure> measure_uses(const Run& run) {
  const Accountant accountant(run);
  std::vector<Account> accounts;
  double total = 0;
  for (const Rank& rank : run.job().ranks)
    total += accounts.emplace_back(accountant.of_rank(rank)).sum(kPaused);

  std::vector<JobMeasure> measures;
  for (int use = 0; use < kUses; ++use) {
    const Category& category = kCategories[use];
    const bool is_known = category.activities.empty() ? run.facts().has_value()
                                                      : clock_for(run, category.activities[0]) != nullptr;
    if (!is_known) continue;
    JobMeasure& measure = measures.emplace_back(JobMeasure{.key = category.key, .label = category.label});
    measure.is_remainder = use >= kUnplaced;
    for (const Account& account : accounts) measure.by_rank.emplace_back(account[use]);
    if (total > 0 && use != kPaused) measure.share = measure.statistics().sum / total;
  }
  return measures;
}

}  // namespace

Statistics JobMeasure::statistics() const {
  std::vector<double> known;
  for (const std::optional<double>& value : by_rank) {
    if (value) known.push_back(*value);
  }
  Statistics result = Statistics::of(known);
  result.max_holder = std::max_element(by_rank.begin(), by_rank.end()) - by_rank.begin();
  return result;
}

std::vector<JobMeasure> summarise_job(const Run& run) {
  const auto from_ranks = [&](JobMeasure measure, std::optional<double> Rank::*fact) {
    for (const Rank& rank : run.job().ranks) measure.by_rank.push_back(rank.*fact);
    return measure;
  };
  std::vector<JobMeasure> measures = measure_uses(run);
  measures.insert(measures.begin(), from_ranks({"wall", "wall time"}, &Rank::wall_seconds));
  measures.push_back(
      from_ranks({"peak_memory", "peak memory", Metric::Unit::kBytes}, &Rank::peak_resident_bytes));
  measures.push_back(from_ranks({"peak_heap", "peak heap", Metric::Unit::kBytes}, &Rank::peak_heap_bytes));
  std::erase_if(measures, [](const JobMeasure& measure) {
    return std::none_of(measure.by_rank.begin(), measure.by_rank.end(),
                        [](auto value) { return value.has_value(); });
  });
  return measures;
}

Profiles working_threads(const Run& run, const Metric& metric) {
  const ByProfile own = run.by_profile(metric, kRoot, run.tree().calls_of(Activity::kBackground));
  Profiles working;
  for (const Rank& rank : run.job().ranks) {
    for (const size_t profile : rank.profiles) {
      if (own[profile] > 0 || run.job().threads[profile].is_openmp_worker) working.push_back(profile);
    }
  }
  return working;
}

}  // namespace plumbline::report
