#include "hpcprof/query/mpi.hpp"

#include <algorithm>
#include <map>

#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/source_lines.hpp"
#include "hpcprof/roles/rules.hpp"

namespace plumbline::report {
namespace {

struct MpiMetric {
  const Metric* metric;
  std::optional<double> MpiCosts::*field;

  void add(MpiCosts& costs, double amount) const { costs.*field = (costs.*field).value_or(0) + amount; }
};

std::vector<MpiMetric> mpi_metrics(const Run& run) {
  std::vector<MpiMetric> metrics{{clock_for(run, Activity::kMpi), &MpiCosts::seconds}};
  if (counted_mpi_calls(run)) {
    metrics.push_back({find_metric(run, MetricRole::kMpiCalls), &MpiCosts::calls});
    metrics.push_back({find_metric(run, MetricRole::kMpiBytes), &MpiCosts::bytes});
  }
  std::erase_if(metrics, [](const MpiMetric& entry) { return !entry.metric; });
  return metrics;
}

template <class Map>
auto take_values(Map& map) {
  std::vector<typename Map::mapped_type> values;
  values.reserve(map.size());
  for (auto& [key, value] : map) values.push_back(std::move(value));
  return values;
}

}  // namespace

bool counted_mpi_calls(const Run& run) {
  const Metric* calls = find_metric(run, MetricRole::kMpiCalls);
  return calls && calls->has_cost;
}

std::string call_name(const Construct& function) { return roles::mpi_call_name(function.name); }

std::vector<MpiSite> mpi_sites(const Run& run) {
  const CallTree& tree = run.tree();
  std::map<std::tuple<std::string, ConstructId, Place>, MpiSite> by_site;
  for (const MpiMetric& entry : mpi_metrics(run)) {
    const ByContext& costs = run.values().by_context(*entry.metric);
    for (const NodeId node : tree.calls_of(Activity::kMpi)) {
      const std::string call = call_name(tree.construct(node));
      const ConstructId caller = tree[tree.parent(node).function].construct;
      for (const ContextIndex context : tree.contexts_of(node)) {
        const Place place = call_site(run, context);
        const MpiSite fresh{{}, call, tree.construct(caller).name, node, place};
        entry.add(by_site.try_emplace({call, caller, place}, fresh).first->second, costs[context]);
      }
    }
  }
  std::vector<MpiSite> sites = take_values(by_site);
  std::erase_if(sites, [](const MpiSite& site) { return site.seconds <= 0 && site.calls <= 0; });
  std::ranges::stable_sort(sites, std::greater(), &MpiSite::seconds);
  return sites;
}

std::vector<MpiSize> mpi_sizes(const Run& run, const MpiSizeVisitor& visit) {
  if (!counted_mpi_calls(run) || run.selection().is_by_time()) return {};
  const Contexts& contexts = run.contexts();
  const std::vector<MpiMetric> metrics = mpi_metrics(run);
  std::map<std::pair<std::string_view, int>, MpiSize> by_size;
  run.values().for_each<database::SizeRecord>([&](ProfileId profile, const database::SizeRecord& record) {
    const std::optional<ContextIndex> context = contexts.find(record.context);
    run.facts().require(context && record.bits <= 64, record.kTable);
    if (record.bits == 0 || !run.values().filter().keeps(*context)) return;
    const std::string_view call = contexts.functions[contexts[*context].function].name;
    const uint64_t least = uint64_t{1} << (record.bits - 1);
    const MpiSize fresh{{}, std::string(call), least, least - 1 + least};
    MpiSize& size = by_size.try_emplace({call, record.bits}, fresh).first->second;
    for (const MpiMetric& entry : metrics) {
      if (entry.metric->index != record.metric) continue;
      const double amount = run.facts().metrics[record.metric].value(record.amount);
      entry.add(size, amount);
      if (visit) visit(size, profile, *context, entry.field, amount);
    }
  });
  return take_values(by_size);
}

void for_each_peer(const Run& run, const std::function<void(const MpiPeer&)>& visit) {
  if (!counted_mpi_calls(run) || run.selection().cuts_profiles()) return;
  const auto rank_of = run.job().rank_indices();
  run.values().for_each<database::PeerRecord>([&](ProfileId profile, const auto& record) {
    if (const auto rank = rank_of[profile])
      visit({run.job().ranks[*rank].number.value_or(0), record.rank, record.messages, record.bytes});
  });
}

std::vector<MpiPeer> mpi_peers(const Run& run) {
  std::map<std::pair<uint32_t, uint64_t>, MpiPeer> by_pair;
  for_each_peer(run, [&](const MpiPeer& part) {
    MpiPeer& sum = by_pair[{part.from, part.to}];
    sum = {part.from, part.to, sum.messages + part.messages, sum.bytes + part.bytes};
  });
  return take_values(by_pair);
}

}  // namespace plumbline::report
