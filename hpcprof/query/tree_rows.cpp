#include "hpcprof/query/tree_rows.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <queue>

namespace plumbline::report {
namespace {

// A row that may be shown, and the places in the call tree whose costs it adds up.
struct Branch {
  struct Source {
    NodeId node;
    NodeId origin;  // Whose cost it is.
  };

  std::vector<Source> sources;
  double cost = 0;
  std::vector<double> other_costs;
  uint32_t depth = 0;
  std::vector<size_t> shown_children;
};

// Opens the costliest branch first, so that only as much of the tree is made as is shown.
template <class Expand>
TreeRows grow_rows(Branch root, RowLimit limit, Expand expand) {
  struct Candidate {
    double cost;
    size_t branch;
    size_t parent;
    bool operator<(const Candidate& other) const {
      return cost != other.cost ? cost < other.cost : branch > other.branch;
    }
  };
  std::vector<Branch> branches{std::move(root)};
  std::priority_queue<Candidate> candidates;
  const auto open = [&](size_t parent) {
    for (Branch& child : expand(branches[parent])) {
      child.depth = branches[parent].depth + 1;
      if (child.cost > 0) candidates.push({child.cost, branches.size(), parent});
      branches.push_back(std::move(child));
    }
    branches[parent].sources = {branches[parent].sources.front()};
    branches[parent].sources.shrink_to_fit();
  };
  open(0);
  for (size_t count = 0; count < limit.rows && !candidates.empty(); ++count) {
    const Candidate next = candidates.top();
    if (next.cost < limit.least_cost) break;
    candidates.pop();
    branches[next.parent].shown_children.push_back(next.branch);
    open(next.branch);
  }

  TreeRows result{.is_whole = candidates.empty()};
  for (std::vector<size_t> pending{0}; !pending.empty();) {
    const Branch& branch = branches[pending.back()];
    pending.pop_back();
    if (branch.depth > 0)
      result.rows.push_back({branch.sources.front().node, branch.depth - 1, branch.cost, branch.other_costs});
    pending.insert(pending.end(), branch.shown_children.rbegin(), branch.shown_children.rend());
  }
  return result;
}

std::vector<NodeId> find_imports(const CallTree& tree) {
  return tree.outermost(
      [&](const Node& node) { return tree.construct(node.construct).file_role == FileRole::kImporter; });
}

}  // namespace

TreeRows top_down(const CallTree& tree, const Costs& costs, RowLimit limit) {
  TreeRows result;
  const auto children_of = [&](NodeId node) {
    std::vector<NodeId> children = tree.shown_children(node);
    if (limit.ends_at_calls && !tree[node].is_work() && !children.empty()) {
      result.is_whole = false;
      children.clear();
    }
    std::erase_if(children, [&](NodeId child) { return costs.inclusive[child] <= 0; });
    return children;
  };

  // As in grow_rows. Among equal costs, the earlier offer wins.
  ByNode<bool> is_shown(tree.size());
  std::priority_queue<std::tuple<double, int64_t, NodeId>> candidates;
  int64_t offers = 0;
  const auto open = [&](NodeId node) {
    for (const NodeId child : children_of(node)) candidates.emplace(costs.inclusive[child], -++offers, child);
  };
  size_t count = 0;
  for (open(kRoot); count < limit.rows && !candidates.empty(); ++count) {
    const auto [cost, offer, node] = candidates.top();
    if (cost < limit.least_cost) break;
    candidates.pop();
    is_shown[node] = true;
    open(node);
  }
  result.is_whole &= candidates.empty();

  result.rows.reserve(count);
  for (std::vector<std::pair<NodeId, uint32_t>> pending{{kRoot, 0}}; !pending.empty();) {
    const auto [node, depth] = pending.back();
    pending.pop_back();
    if (node != kRoot) result.rows.push_back({node, depth - 1, costs.inclusive[node]});
    std::vector<NodeId> children = children_of(node);
    std::erase_if(children, [&](NodeId child) { return !is_shown[child]; });
    std::ranges::sort(children, {}, [&](NodeId child) { return std::pair(-costs.inclusive[child], child); });
    for (auto child = children.rbegin(); child != children.rend(); ++child)
      pending.emplace_back(*child, depth + 1);
  }
  return result;
}

TreeRows bottom_up(const CallTree& tree, const Costs& costs, RowLimit limit,
                   std::span<const Costs* const> others) {
  // The walk up is bound by the cache, so each step is looked up once, and kept small.
  struct Step {
    NodeId function = kRoot;
    ConstructId construct{};
  };
  const auto function_around = [&](NodeId node) {
    return Step{tree[node].function, tree[tree[node].function].construct};
  };
  ByNode<Step> caller_of(tree.size());
  Branch everything{.sources = {{kRoot}}};
  for (const NodeId node : tree.ids(1)) {
    caller_of[node] = function_around(tree[node].parent);
    const auto has_cost = [&](const Costs* in) { return in->exclusive[node] > 0; };
    if (has_cost(&costs) || std::ranges::any_of(others, has_cost)) everything.sources.push_back({node, node});
  }
  return grow_rows(std::move(everything), limit, [&](const Branch& callee) {
    boost::unordered_flat_map<ConstructId, size_t> places;
    std::vector<Branch> callers;
    for (const auto [node, origin] : callee.sources) {
      const auto [function, construct] = callee.depth > 0 ? caller_of[node] : function_around(node);
      if (function == kRoot) continue;
      const auto [place, is_new] = places.try_emplace(construct, callers.size());
      Branch& caller = is_new ? callers.emplace_back() : callers[place->second];
      caller.sources.push_back({function, origin});
      caller.cost += costs.exclusive[origin];
      caller.other_costs.resize(others.size());
      for (size_t i = 0; i < others.size(); ++i) caller.other_costs[i] += others[i]->exclusive[origin];
    }
    return callers;
  });
}

std::vector<NodeId> hot_path(const CallTree& tree, const Costs& costs) {
  ByNode<double> busy = costs.exclusive;
  for (const NodeId node : tree.ids()) {
    const Activity activity = tree[node].activity;
    if (activity == Activity::kBackground || activity == Activity::kOpenMpWait) busy[node] = 0;
  }
  const std::vector<NodeId> imports = find_imports(tree);
  double importing = 0;
  for (const NodeId call : imports) importing += costs.inclusive[call];
  for (const NodeId call : importing < costs.total() / 2 ? imports : std::vector<NodeId>())
    std::fill(&busy[call], &busy[call] + (index_of(tree[call].end) - index_of(call)), 0);
  busy = tree.accumulate(std::move(busy));
  std::vector<NodeId> path;
  for (NodeId node = kRoot; tree[node].is_work() && tree[node].end > after(node);) {
    const NodeId next = std::ranges::max(tree.children(node), {}, [&](NodeId child) { return busy[child]; });
    if (busy[next] <= 0 || busy[next] < std::max(busy[node] / 4, busy[kRoot] / 20)) break;
    node = next;
    if (!tree[node].is_hidden) path.push_back(node);
  }
  return path;
}

}  // namespace plumbline::report
