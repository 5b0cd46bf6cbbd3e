// Costs by function and by loop, whatever the call path.
#pragma once

#include "hpcprof/query/call_tree.hpp"

namespace plumbline::report {

using ConstructCosts = CostsBy<ConstructId>;

// The nodes that have no ancestor of their own construct. Summing over these counts recursion once.
std::vector<NodeId> outermost_instances(const CallTree& tree);

// The node of each with the greatest inclusive cost.
ByConstruct<NodeId> costliest_instances(const CallTree& tree, const Costs& costs);

// A function's exclusive cost includes its loops. A loop's includes what it calls, except other loops, MPI,
// I/O and waiting.
ConstructCosts costs_by_construct(const CallTree& tree, const Costs& costs);

// The constructs of a kind that have a cost, the greatest in `order` first.
std::vector<ConstructId> ranked_constructs(const CallTree& tree, const ConstructCosts& costs,
                                           Construct::Kind kind, const ByConstruct<double>& order);

}  // namespace plumbline::report
