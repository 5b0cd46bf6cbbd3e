#include "hpcprof/query/stack_frames.hpp"

namespace plumbline::report {

std::vector<StackFrame> stack_at(const Run& run, ContextIndex innermost) {
  const Contexts& contexts = run.contexts();
  const CallTree& tree = run.tree();
  std::vector<StackFrame> frames;
  Place place;
  for (ContextIndex at = innermost; at != database::kRootContext; at = contexts[at].parent) {
    const Context& context = contexts[at];
    if (!tree.shows(at) || tree.construct(tree.node_of(at)).is_region()) continue;
    if (context.kind == Context::Kind::kLine && place.line == 0) place = contexts.place(context);
    if (context.kind != Context::Kind::kFunction) continue;
    const NodeId node = tree.node_of(at);
    frames.push_back({tree.construct(node).name, std::exchange(place, {}), context.is_inlined(),
                      tree[node].is_users, node});
  }
  return frames;
}

}  // namespace plumbline::report
