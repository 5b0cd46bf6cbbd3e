#include "hpcprof/query/construct_costs.hpp"

#include <algorithm>
#include <tuple>

namespace plumbline::report {

std::vector<NodeId> outermost_instances(const CallTree& tree) {
  std::vector<NodeId> instances;
  ByConstruct<NodeId> open_until(tree.constructs().size());
  for (const NodeId node : tree.ids()) {
    NodeId& end = open_until[tree[node].construct];
    if (node < end) continue;
    end = tree[node].end;
    instances.push_back(node);
  }
  return instances;
}

ByConstruct<NodeId> costliest_instances(const CallTree& tree, const Costs& costs) {
  ByConstruct<NodeId> costliest(tree.constructs().size());
  for (const NodeId node : tree.ids(1)) {
    NodeId& best = costliest[tree[node].construct];
    if (best == kRoot || costs.inclusive[node] > costs.inclusive[best]) best = node;
  }
  return costliest;
}

ConstructCosts costs_by_construct(const CallTree& tree, const Costs& costs) {
  const size_t count = tree.constructs().size();
  ConstructCosts sums{ByConstruct<double>(count), ByConstruct<double>(count)};
  for (const NodeId node : outermost_instances(tree))
    sums.inclusive[tree[node].construct] += costs.inclusive[node];
  ByNode<NodeId> innermost_loop(tree.size());
  for (const NodeId node : tree.ids(1)) {
    sums.exclusive[tree[tree[node].function].construct] += costs.exclusive[node];
    const NodeId loop = innermost_loop[node] =
        tree.construct(node).is_loop() ? node : innermost_loop[tree[node].parent];
    if (loop != kRoot && tree[loop].activity == tree[node].activity)
      sums.exclusive[tree[loop].construct] += costs.exclusive[node];
  }
  return sums;
}

std::vector<ConstructId> ranked_constructs(const CallTree& tree, const ConstructCosts& costs,
                                           Construct::Kind kind, const ByConstruct<double>& order) {
  std::vector<ConstructId> ranked;
  for (const ConstructId id : tree.constructs().ids()) {
    // What HPCToolkit charges to an entry point itself would otherwise be in no row.
    const Construct::Kind own = tree.construct(id).kind;
    const bool stands_in =
        kind == Construct::Kind::kFunction && own == Construct::Kind::kEntry && costs.exclusive[id] > 0;
    if ((own == kind || stands_in) && costs.inclusive[id] > 0) ranked.push_back(id);
  }
  std::ranges::stable_sort(ranked, std::greater(), [&](ConstructId id) {
    return std::tuple(order[id], costs.exclusive[id], costs.inclusive[id]);
  });
  return ranked;
}

}  // namespace plumbline::report
