#include "hpcprof/export/stacks.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace plumbline::report::exports {

Stacks::Stacks(const CallTree& tree)
    : functions_{{&tree.construct(kRoot), "<unknown>", Activity::kWork}},
      stacks_{{}, {.depth = 1}},
      stack_of_(tree.size(), kUnknown) {
  boost::unordered_flat_map<ConstructId, FunctionId> function_ids;
  boost::unordered_flat_map<std::pair<StackId, FunctionId>, StackId> stack_ids;
  ByNode<StackId> caller_below(tree.size(), kEmpty);
  for (const NodeId node : tree.ids(1)) {
    const Construct& construct = tree.construct(node);
    const StackId caller = caller_below[node] = caller_below[tree[node].parent];
    stack_of_[node] = stack_of_[tree[node].parent];
    if (construct.is_loop() || tree[node].is_hidden) continue;
    const auto [function, is_new_function] =
        function_ids.try_emplace(tree[node].construct, functions_.next_id());
    if (is_new_function) functions_.push_back({&construct, construct.name, Activity::kWork});
    if (tree[node].activity != tree.parent(node).activity)
      functions_[function->second].activity = tree[node].activity;
    const auto [stack, is_new_stack] = stack_ids.try_emplace({caller, function->second}, stacks_.next_id());
    if (is_new_stack)
      stacks_.push_back({caller, function->second, stacks_[caller].depth + 1, tree[node].activity});
    stack_of_[node] = stack->second;
    if (construct.is_frame() || construct.is_region()) caller_below[node] = stack->second;
  }
}

std::vector<FunctionId> Stacks::path(StackId stack) const {
  std::vector<FunctionId> functions(stacks_[stack].depth);
  for (; stack != kEmpty; stack = stacks_[stack].caller)
    functions[stacks_[stack].depth - 1] = stacks_[stack].function;
  return functions;
}

StackId Stacks::common_caller(StackId a, StackId b) const {
  while (a != b) {
    StackId& later = a > b ? a : b;
    later = stacks_[later].caller;
  }
  return a;
}

IdVector<StackId, double> Stacks::exclusive(const Costs& costs) const {
  IdVector<StackId, double> by_stack(size());
  for (const NodeId node : stack_of_.ids()) by_stack[of(node)] += costs.exclusive[node];
  return by_stack;
}

}  // namespace plumbline::report::exports
