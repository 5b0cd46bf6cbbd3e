#include "hpcprof/query/gpu.hpp"

#include <map>

#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {

std::optional<std::vector<GpuWork>> list_gpu_work(const Run& run) {
  using enum MetricRole;
  if (!find_metric(run, kKernelTime) && !find_metric(run, kCopyTime)) return std::nullopt;
  const CallTree& tree = run.tree();
  std::map<ConstructId, GpuWork> by_name;
  std::map<ConstructId, double> most;
  for (const Metric& metric : run.metrics()) {
    if (metric.role < kKernelTime || metric.role > kGpuAwaited || !metric.has_cost) continue;
    const ByNode<double>& costs = run.costs(metric).exclusive;
    for (const NodeId node : tree.ids(1)) {
      const double cost = costs[node];
      if (cost <= 0) continue;
      const ConstructId name = tree[tree[node].function].construct;
      GpuWork& work = by_name[name];
      switch (metric.role) {
        case kGpuCalls: work.calls += cost; break;
        case kGpuBytes: work.bytes += cost; break;
        case kGpuLaunch: work.launch = work.launch.value_or(0) + cost; break;
        case kGpuAwaited: work.awaited = work.awaited.value_or(0) + cost; break;
        default:
          work.seconds += cost;
          work.is_kernel = metric.role == kKernelTime;
          if (cost > most[name]) most[name] = cost, work.node = tree[node].function;
      }
      if (work.node == kRoot) work.node = tree[node].function;
    }
  }
  const bool knows_waits = find_metric(run, kGpuAwaited) != nullptr;
  std::vector<GpuWork> list;
  for (auto& [name, work] : by_name) {
    if (knows_waits) work.awaited = work.awaited.value_or(0);
    list.push_back(work);
  }
  std::ranges::stable_sort(list, std::greater(), &GpuWork::seconds);
  return list;
}

}  // namespace plumbline::report
