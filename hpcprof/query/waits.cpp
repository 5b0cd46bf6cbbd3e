#include "hpcprof/query/waits.hpp"

#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {

Waits find_waits(const Run& run) {
  Waits waits;
  if (!run.tree().calls_of(Activity::kMpi).empty()) waits.make_room(run.tree());
  const auto add = [&](ByNode<double>& sums, MetricRole role, double weight = 1) {
    const Metric* metric = find_metric(run, role);
    if (!metric || !metric->has_cost) return;
    waits.make_room(run.tree());
    const Costs& costs = run.costs(*metric);
    for (const NodeId node : sums.ids()) sums[node] += weight * costs.exclusive[node];
  };
  using enum MetricRole;
  for (const MetricRole role : {kLateSender, kLateReceiver, kCollectiveWait, kLockWait, kGilWait})
    add(waits.waiting, role);
  for (const MetricRole role : {kDelay, kLockBlame, kGilBlame}) add(waits.causes, role);
  add(waits.at_stake, kDelay, 1.0 / std::max<double>(run.job().ranks.size(), run.facts().ranks));
  waits.is_mpi_exact = find_metric(run, kDelay) != nullptr;
  add_sampled_waits(run, waits);
  return waits;
}

}  // namespace plumbline::report
