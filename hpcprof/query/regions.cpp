#include "hpcprof/query/regions.hpp"

#include <algorithm>
#include <map>

namespace plumbline::report {
namespace {

struct RegionTally {
  double inclusive = 0;
  double exclusive = 0;
  std::map<size_t, double> by_rank;  // Sparse, since ranks may name regions of their own.

  void include(const RegionTally& inner) {
    inclusive += inner.inclusive;
    for (const auto& [rank, cost] : inner.by_rank) by_rank[rank] += cost;
  }

  RegionCost finish(std::string_view name, uint32_t depth, size_t ranks) const {
    std::vector<double> dense(ranks);
    for (const auto& [rank, cost] : by_rank) dense[rank] = cost;
    return {name, depth, inclusive, exclusive, Statistics::of(dense)};
  }
};

std::vector<RegionTally> tally_regions(const Run& run, const Metric& metric) {
  const database::Facts& facts = run.facts();
  const auto rank_of = run.job().rank_indices();
  std::vector<RegionTally> tallies(facts.regions.size());
  run.values().for_each<database::RegionRecord>([&](ProfileId profile, const auto& record) {
    facts.require(record.region < tallies.size(), record.kTable);
    if (record.metric != metric.index) return;
    const double cost = facts.metrics[metric.index].value(record.amount);
    RegionTally& tally = tallies[record.region];
    tally.inclusive = tally.exclusive += cost;
    if (rank_of[profile]) tally.by_rank[*rank_of[profile]] += cost;
  });
  for (size_t region = tallies.size(); region-- > 0;) {
    if (const auto parent = facts.regions[region].parent) tallies[*parent].include(tallies[region]);
  }
  return tallies;
}

}  // namespace

RegionCosts region_costs(const Run& run, const Metric& metric) {
  const std::vector<database::RegionFacts>& regions = run.facts().regions;
  if (regions.empty()) return {};
  const std::vector<RegionTally> tallies = tally_regions(run, metric);
  const size_t outside = regions.size();
  std::vector<std::vector<size_t>> children(regions.size() + 1);
  for (size_t i = regions.size(); i-- > 0;) children[regions[i].parent.value_or(outside)].push_back(i);
  for (std::vector<size_t>& list : children)
    std::ranges::stable_sort(list, {}, [&](size_t i) { return tallies[i].inclusive; });

  RegionCosts costs;
  std::map<std::string_view, RegionTally> by_name;
  std::vector<std::string_view> open_names;
  std::vector<std::pair<size_t, uint32_t>> pending;
  for (const size_t top : children[outside]) pending.emplace_back(top, 0);
  while (!pending.empty()) {
    const auto [region, depth] = pending.back();
    pending.pop_back();
    const std::string_view name = regions[region].name;
    costs.nested.push_back(tallies[region].finish(name, depth, run.job().ranks.size()));
    open_names.resize(depth);
    if (std::ranges::count(open_names, name) == 0) by_name[name].include(tallies[region]);
    by_name[name].exclusive += tallies[region].exclusive;
    open_names.push_back(name);
    for (const size_t child : children[region]) pending.emplace_back(child, depth + 1);
  }
  for (const auto& [name, tally] : by_name)
    costs.by_name.push_back(tally.finish(name, 0, run.job().ranks.size()));
  std::ranges::stable_sort(costs.by_name, std::greater(), &RegionCost::inclusive);
  return costs;
}

}  // namespace plumbline::report
