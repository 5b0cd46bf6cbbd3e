// Costs by function, loop, file and module, whatever the call path.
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

enum class GroupId : uint32_t {};

// The functions of each source file, or of each module. Group 0 is for what is no function.
class FunctionGroups {
 public:
  FunctionGroups(const CallTree& tree, bool by_file);

  // Paths; or for what has none, a remark in angle brackets.
  const IdVector<GroupId, std::string>& names() const { return names_; }
  CostsBy<GroupId> costs(const Costs& by_node) const;

 private:
  const CallTree& tree_;
  IdVector<GroupId, std::string> names_{1};
  ByNode<GroupId> group_of_;
};

}  // namespace plumbline::report
