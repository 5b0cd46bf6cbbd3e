#include <algorithm>
#include <map>

#include "hpcprof/findings/search.hpp"

namespace plumbline::report {
namespace {

struct Candidate {
  NodeId node;
  double seconds;
  double at_top;  // The stake where the search last branched, so that small losses cannot add up.
};

bool carries_on(const Candidate& child, const Candidate& parent) {
  return child.seconds >= 0.85 * parent.at_top;
}

// Whether blaming the node would blame the outermost of the user's functions, which says nothing.
bool is_outermost(const CallTree& tree, NodeId node) {
  // A script's cause is moved up out of Python's own modules, such as those that start a pool's worker.
  while (tree[node].is_scripted && !tree[node].is_users) node = tree[node].parent;
  for (node = tree[node].function; node != kRoot;) {
    node = tree[node].parent;
    if (tree[node].is_users) return false;
  }
  return true;
}

// If they do not, the stake is spread evenly through the parent, and the parent is to blame.
bool children_explain(const CallTree& tree, const ByNode<double>& size, double least, const Candidate& parent,
                      const std::vector<Candidate>& children) {
  double seconds = 0;
  double their_size = 0;
  for (const Candidate& child : children) {
    if (child.seconds < least) continue;
    if (carries_on(child, parent)) return true;
    seconds += child.seconds;
    their_size += size[child.node];
  }
  if (seconds < 0.7 * parent.seconds) return false;
  const bool is_denser = seconds / their_size >= 1.25 * parent.seconds / size[parent.node];
  return is_denser || is_outermost(tree, parent.node);
}

// Moves each cause out of the runtime libraries, and joins those in one function.
std::vector<Cause> by_users_function(const CallTree& tree, std::vector<Cause> causes) {
  std::ranges::stable_sort(causes, std::greater(), &Cause::seconds);
  std::vector<Cause> joined;
  std::map<NodeId, size_t> by_function;
  for (const Cause& cause : causes) {
    NodeId node = cause.node;
    while (node != kRoot && !tree[node].is_users) node = tree[node].parent;
    if (node == kRoot) node = cause.node;
    const auto [entry, is_new] = by_function.try_emplace(tree[node].function, joined.size());
    if (is_new) joined.push_back({node, 0});
    joined[entry->second].seconds += cause.seconds;
    joined[entry->second].parts.push_back(cause.node);
  }
  std::ranges::stable_sort(joined, std::greater(), &Cause::seconds);
  return joined;
}

}  // namespace

std::vector<Cause> blame(const CallTree& tree, const ByNode<double>& size, double least, const Stake& stake) {
  std::vector<Cause> causes;
  const double whole = stake(kRoot);
  for (std::vector<Candidate> pending{{kRoot, whole, whole}}; !pending.empty();) {
    const Candidate parent = pending.back();
    pending.pop_back();
    std::vector<Candidate> children;
    std::vector<Candidate> calls;  // Of MPI, I/O and waits. The search does not enter them.
    for (const NodeId child : tree.children(parent.node)) {
      if (size[child] < least) continue;
      const double seconds = stake(child);
      (tree[child].is_work() ? children : calls).push_back({child, seconds, seconds});
    }
    const bool is_cause = parent.seconds >= least;
    if (is_cause && !children_explain(tree, size, least, parent, children)) {
      causes.push_back({parent.node, parent.seconds});
      continue;
    }
    for (const Candidate& call : calls) {
      if (call.seconds >= least) causes.push_back({call.node, call.seconds});
    }
    for (Candidate child : children) {
      if (is_cause && carries_on(child, parent)) child.at_top = std::max(parent.at_top, child.seconds);
      // A large node may look innocent because two imbalances inside it cancel.
      if (child.seconds >= least || size[child.node] >= kLeastShare * size[kRoot]) pending.push_back(child);
    }
  }
  return by_users_function(tree, std::move(causes));
}

}  // namespace plumbline::report
