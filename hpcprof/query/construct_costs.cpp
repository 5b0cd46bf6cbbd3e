#include "hpcprof/query/construct_costs.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "libcommon/support/user_text.hpp"

namespace plumbline::report {
namespace {

void for_each_outermost(const CallTree& tree, const auto& visit) {
  ByConstruct<NodeId> open_until(tree.constructs().size());
  for (const NodeId node : tree.ids()) {
    NodeId& end = open_until[tree[node].construct];
    if (node < end || tree[node].is_hidden) continue;
    end = tree[node].end;
    visit(node);
  }
}

}  // namespace

std::vector<NodeId> outermost_instances(const CallTree& tree) {
  std::vector<NodeId> instances;
  for_each_outermost(tree, [&](NodeId node) { instances.push_back(node); });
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
  for_each_outermost(tree,
                     [&](NodeId node) { sums.inclusive[tree[node].construct] += costs.inclusive[node]; });
  std::vector<NodeId> loops;  // Around the node.
  for (const NodeId node : tree.ids(1)) {
    while (!loops.empty() && tree[loops.back()].end <= node) loops.pop_back();
    if (tree.construct(node).is_loop()) loops.push_back(node);
    if (costs.exclusive[node] == 0) continue;
    sums.exclusive[tree[tree[node].function].construct] += costs.exclusive[node];
    if (!loops.empty() && tree[loops.back()].activity == tree[node].activity)
      sums.exclusive[tree[loops.back()].construct] += costs.exclusive[node];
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

FunctionGroups::FunctionGroups(const CallTree& tree, bool by_file) : tree_(tree), group_of_(tree.size()) {
  std::map<std::string, GroupId> known;
  for (const NodeId node : tree.ids(1)) {
    const Construct& function = tree.construct(node);
    group_of_[node] = group_of_[tree[node].parent];
    // A function of a header may be inlined into several modules.
    if (!function.is_function() || tree[node].is_hidden || (!by_file && tree[node].inlined)) continue;
    std::string name(by_file ? function.place.file : function.module);
    if (name.empty()) {
      name = !function.module.empty() ? "<no source in " + std::string(base_name(function.module)) + ">"
             : tree[node].activity == Activity::kMpi ? "<MPI calls>"
             : function.name.starts_with('<')        ? function.name
                                                     : "<other calls>";
    }
    const auto [entry, is_new] = known.try_emplace(name, names_.next_id());
    if (is_new) names_.add(std::move(name));
    group_of_[node] = entry->second;
  }
  // What an entry point has for itself would otherwise be in no row.
  const GroupId none = names_.add("<no function>");
  for (const NodeId node : tree.ids(1)) {
    if (group_of_[node] == GroupId{}) group_of_[node] = none;
  }
}

CostsBy<GroupId> FunctionGroups::costs(const Costs& by_node) const {
  CostsBy<GroupId> sums{IdVector<GroupId, double>(names_.size()), IdVector<GroupId, double>(names_.size())};
  IdVector<GroupId, NodeId> open_until(names_.size());
  for (const NodeId node : tree_.ids()) {
    const GroupId group = group_of_[node];
    sums.exclusive[group] += by_node.exclusive[node];
    if (node < open_until[group]) continue;
    sums.inclusive[group] += by_node.inclusive[node];
    open_until[group] = tree_[node].end;
  }
  sums.inclusive.back() = sums.exclusive.back();
  return sums;
}

}  // namespace plumbline::report
