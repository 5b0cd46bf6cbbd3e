#include "hpcprof/diff/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/source_lines.hpp"

namespace plumbline::report {
namespace {

// A run's exclusive costs on the tree of a like one. What that has no node for goes to the nearest caller.
ByNode<double> project(const CallTree& from, const ByNode<double>& costs, const CallTree& onto) {
  using Key = std::tuple<NodeId, Construct::Kind, std::string_view, uint32_t>;
  const auto key_of = [](NodeId parent, const Construct& construct) {
    return Key{parent, construct.kind, construct.name, construct.place.line};
  };
  std::map<Key, NodeId> children;
  for (const NodeId node : onto.ids(1))
    children.emplace(key_of(onto[node].parent, onto.construct(node)), node);
  ByNode<NodeId> twins(from.size());
  ByNode<double> projected(onto.size());
  projected[kRoot] = costs[kRoot];
  for (const NodeId node : from.ids(1)) {
    const NodeId parent = twins[from[node].parent];
    Key key = key_of(parent, from.construct(node));
    auto twin = children.find(key);
    // An edit may have moved it.
    std::get<3>(key) = 0;
    if (twin == children.end()) twin = children.lower_bound(key);
    const bool is_twin = twin != children.end() && onto[twin->second].parent == parent &&
                         onto.construct(twin->second).name == from.construct(node).name;
    twins[node] = is_twin ? twin->second : parent;
    projected[twins[node]] += costs[node];
  }
  return projected;
}

// The runs of one side, on the tree of the first.
struct Group {
  Group(const Runs& all, std::string_view metric_name)
      : first(*all.front()), metric(first.choose_metric(metric_name)), mean(first.costs(metric)) {
    if (all.size() == 1) return;
    std::ranges::fill(mean.exclusive, 0);
    for (const Run* run : all) {
      runs.push_back(
          project(run->tree(), run->costs(run->choose_metric(metric_name)).exclusive, first.tree()));
      for (const NodeId node : first.tree().ids()) mean.exclusive[node] += runs.back()[node] / all.size();
    }
    mean.inclusive = first.tree().accumulate(mean.exclusive);
  }

  Side side() const {
    return {first.tree(), mean, [this](std::string_view file) { return source_text(first, file); }, runs};
  }

  const Run& first;
  const Metric& metric;
  Costs mean;
  std::vector<ByNode<double>> runs;
};

double growth_between(const Run& before, const Metric& old_metric, const Run& after,
                      const Metric& new_metric) {
  const auto ratio = [](size_t from, size_t to) { return from && to ? static_cast<double>(to) / from : 1; };
  const double ranks = ratio(before.job().ranks.size(), after.job().ranks.size());
  if (ranks != 1) return ranks;
  return ratio(working_threads(before, old_metric).size(), working_threads(after, new_metric).size());
}

void put_in_order(std::vector<Change>& changes, Scaling scaling) {
  std::ranges::stable_sort(changes, std::greater(), [&](const Change& change) {
    const double difference = (change.is_spread ? change.inclusive : change.exclusive).difference();
    return std::pair(!change.is_spread, scaling == Scaling::kNone ? std::abs(difference) : difference);
  });
  const auto spread = std::ranges::find_if(changes, &Change::is_spread);
  const auto noise =
      std::find_if(std::reverse_iterator(spread), changes.rend(), std::mem_fn(&Change::is_significant));
  std::rotate(noise.base(), spread, changes.end());
}

}  // namespace

Comparison compare(const Runs& before, const Runs& after, const Metric& metric, Scaling scaling,
                   bool is_brief) {
  const Group earlier(before, metric.name), later(after, metric.name);
  Comparison result{.growth = growth_between(earlier.first, metric, later.first, later.metric)};
  const double factor = scaling == Scaling::kWeak ? result.growth : 1;
  result.total = {earlier.mean.total(), later.mean.total(), earlier.mean.total() * factor};
  result.changes = match_paths({earlier.side(), later.side()}, factor, is_brief || scaling != Scaling::kNone);
  result.verdict = judge(result.changes, {earlier.first.values().sample_weight(metric) * factor,
                                          later.first.values().sample_weight(later.metric),
                                          !metric.is_sampled && metric.unit != Metric::Unit::kSeconds});
  std::ranges::copy_if(result.changes, std::back_inserter(result.increases), [](const Change& change) {
    return change.has_inclusive_changed && change.inclusive.difference() > 0;
  });
  std::erase_if(result.changes,
                [](const Change& change) { return change.exclusive.larger() == 0 && !change.is_spread; });
  put_in_order(result.changes, scaling);
  put_in_order(result.verdict.functions, scaling);
  return result;
}

}  // namespace plumbline::report
