// The costliest part of a tree, as rows in the order that they are shown: each parent before its
// children, and those by falling cost.
#pragma once

#include "hpcprof/query/call_tree.hpp"

namespace plumbline::report {

struct RowLimit {
  size_t rows = SIZE_MAX;
  double least_cost = 0;
  bool ends_at_calls = false;  // Of MPI, I/O and waits, going down.
};

struct TreeRow {
  NodeId node;
  uint32_t depth;  // From 0.
  double cost;
  std::vector<double> other_costs;  // Going up: the same in other metrics.
};

struct TreeRows {
  std::vector<TreeRow> rows;
  bool is_whole = true;
};

// From the entry points to what they call, by inclusive cost.
TreeRows top_down(const CallTree& tree, const Costs& costs, RowLimit limit);

// From each function to its callers. A row's cost is the part of the top row's exclusive cost that arose
// through this chain of callers, and its node is one of those that it stands for.
TreeRows bottom_up(const CallTree& tree, const Costs& costs, RowLimit limit,
                   std::span<const Costs* const> others = {});

// From an entry point down, always to the costliest child while that has a quarter of its parent's cost and
// 5% of all. It ignores idle threads, MPI's own, and Python's imports unless they are most of the run. It
// ends at a call of MPI, I/O or a wait.
std::vector<NodeId> hot_path(const CallTree& tree, const Costs& costs);

}  // namespace plumbline::report
