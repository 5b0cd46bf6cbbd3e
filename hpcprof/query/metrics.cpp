#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {
namespace {

using enum MetricRole;
using enum Derived::Form;
using Roles = std::vector<MetricRole>;

struct Ratio {
  Derived derived;
  Roles numerator;
  Roles denominator;
};

// clang-format off
const Ratio kRatios[] = {
    {{"ipc", "IPC", kRatio}, {kInstructions}, {kCycles}},
    {{"cache_miss_rate", "Cache miss", kShare}, {kCacheMisses}, {kCacheAccesses}},
    {{"l1_miss_rate", "L1 miss", kShare}, {kL1DataMisses}, {kL1DataAccesses, kLoadsAndStores}},
    {{"l1_miss_rate", "L1 miss", kShare}, {kL1LoadMisses}, {kL1Loads}},
    {{"l2_miss_rate", "L2 miss", kShare}, {kL2DataMisses}, {kL2DataAccesses, kL1DataMisses}},
    {{"l2_miss_rate", "L2 miss", kShare}, {kL2Misses}, {kL2Accesses}},
    {{"l3_miss_rate", "L3 miss", kShare}, {kL3Misses}, {kL3Accesses}},
    {{"l3_miss_rate", "L3 miss", kShare}, {kL3LoadMisses}, {kL3Loads}},
    {{"branch_miss_rate", "Branch miss", kShare}, {kBranchMisses}, {kBranches, kConditionalBranches}},
    {{"flops", "FLOP/s", kRate}, {kFloatOperations, kDoubleOperations, kSingleOperations}, {kCpuTime, kWallTime}},
};
// clang-format on

const Metric* first_with_cost(const Run& run, const Roles& roles) {
  for (const MetricRole role : roles) {
    if (const Metric* metric = find_metric(run, role); metric && metric->has_cost) return metric;
  }
  return nullptr;
}

}  // namespace

const Metric* find_metric(const Run& run, MetricRole role) {
  const Metric* found = nullptr;
  for (const Metric& metric : run.metrics()) {
    if (metric.role == role && metric.is_known && !(found && found->has_cost)) found = &metric;
  }
  return found;
}

double cost_of(const Run& run, const Metric& metric, Activity activity) {
  double cost = 0;
  for (const NodeId call : run.tree().calls_of(activity)) cost += run.costs(metric).inclusive[call];
  return cost;
}

const Metric* clock_for(const Run& run, Activity activity) {
  const Metric* sampled = first_with_cost(run, {kWallTime, kCpuTime});
  if (activity != Activity::kMpi && activity != Activity::kIo) return sampled;
  const Metric* exact = first_with_cost(run, {activity == Activity::kMpi ? kMpiTime : kIoTime});
  if (!exact || !sampled) return exact ? exact : sampled;
  if (activity == Activity::kMpi) return exact;
  // Fortran and C++ format their output above the calls that are measured.
  return cost_of(run, *exact, activity) >= 0.7 * cost_of(run, *sampled, activity) ? exact : sampled;
}

const Metric* work_clock(const Run& run) {
  const Metric* cpu = first_with_cost(run, {kCpuTime});
  const Metric* real = first_with_cost(run, {kWallTime});
  if (!cpu || !real) return cpu ? cpu : real;
  // Only REALTIME sees a rank that is late because it sleeps.
  const bool sleeps =
      run.job().ranks.size() > 1 && cost_of(run, *real, Activity::kSleep) > 0.1 * run.values().total(*cpu);
  return sleeps ? real : cpu;
}

std::vector<Derived> derived_metrics(const Run& run) {
  std::vector<Derived> found;
  for (auto [derived, above, below] : kRatios) {
    derived.numerator = first_with_cost(run, above);
    derived.denominator = first_with_cost(run, below);
    if (derived.numerator && derived.denominator && (found.empty() || found.back().key != derived.key))
      found.push_back(derived);
  }
  return found;
}

}  // namespace plumbline::report
