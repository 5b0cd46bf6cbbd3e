#include "hpcstruct/flow/loop_nest.hpp"

#include <algorithm>
#include <utility>

namespace plumbline::hpcstruct {
namespace {

// A loop with more ways in is made of gotos, and has no inner loops worth showing.
constexpr size_t kMostHeaders = 32;

class LoopFinder {
 public:
  explicit LoopFinder(const Digraph& graph) : graph_(graph), nodes_(graph.size()) {
    nest_.loop_of.assign(graph.size(), kNone);
  }

  LoopNest find(std::span<const uint32_t> entries) && {
    for (const uint32_t entry : entries) nodes_[entry].is_way_in = true;
    find_components(kNone, entries);
    // Each loop appends those inside it.
    for (uint32_t loop = 0; loop < nest_.loops.size(); ++loop) {
      const std::vector<uint32_t> members = std::move(members_[loop]);
      if (find_headers(loop, members) > kMostHeaders || nest_.loops[loop].depth == kDeepestLoop) continue;
      for (const uint32_t node : members) nodes_[node].order = 0;
      find_components(loop, members);
    }
    return std::move(nest_);
  }

 private:
  static constexpr uint32_t kSeveral = kNone - 1;

  struct Node {
    uint32_t order = 0;  // Of the depth-first search, from 1.
    uint32_t lowest = 0;
    uint32_t only_header = kNone;  // Of an irreducible loop, the header that all ways here come through.
    bool is_on_stack = false;
    bool is_header = false;
    bool is_way_in = false;  // An edge comes to it from outside its innermost loop so far.
  };

  struct Visit {
    uint32_t node;
    uint32_t next_edge;
  };

  // Tarjan's algorithm, on the body of `loop`.
  void find_components(uint32_t loop, std::span<const uint32_t> roots) {
    uint32_t count = 0;
    visited_.clear();
    const auto enter = [&](uint32_t node) {
      nodes_[node].order = nodes_[node].lowest = ++count;
      nodes_[node].is_on_stack = true;
      stack_.push_back(node);
      visited_.push_back(node);
      path_.push_back({node, 0});
    };
    for (const uint32_t root : roots) {
      if (nodes_[root].order == 0) enter(root);
      while (!path_.empty()) {
        const uint32_t node = path_.back().node;
        const std::span<const uint32_t> successors = graph_.successors(node);
        if (path_.back().next_edge == successors.size()) {
          path_.pop_back();
          if (!path_.empty()) lower(path_.back().node, nodes_[node].lowest);
          if (nodes_[node].lowest == nodes_[node].order) close_component(loop, node);
          continue;
        }
        const uint32_t next = successors[path_.back().next_edge++];
        if (nest_.loop_of[next] != loop || is_back_edge(node, next)) continue;
        if (nodes_[next].order == 0) {
          enter(next);
        } else if (nodes_[next].is_on_stack) {
          lower(node, nodes_[next].order);
        }
      }
    }
    mark_ways_in();
  }

  void lower(uint32_t node, uint32_t order) { nodes_[node].lowest = std::min(nodes_[node].lowest, order); }

  void close_component(uint32_t parent, uint32_t root) {
    const auto first = std::find(stack_.rbegin(), stack_.rend(), root).base() - 1;
    const std::span<const uint32_t> members(first, stack_.end());
    const bool is_cycle = members.size() > 1 || (!is_back_edge(root, root) &&
                                                 std::ranges::count(graph_.successors(root), root) > 0);
    for (const uint32_t node : members) {
      nodes_[node].is_on_stack = false;
      if (is_cycle) nest_.loop_of[node] = nest_.loops.size();
    }
    if (is_cycle) {
      nest_.loops.push_back({root, parent, parent == kNone ? 1 : nest_.loops[parent].depth + 1});
      members_.emplace_back(members.begin(), members.end());
    }
    stack_.erase(first, stack_.end());
  }

  void mark_ways_in() {
    for (const uint32_t node : visited_) {
      for (const uint32_t next : graph_.successors(node)) {
        const uint32_t loop = nest_.loop_of[next];
        if (loop != kNone && !nest_.contains(loop, node)) nodes_[next].is_way_in = true;
      }
    }
  }

  // Every way in is a header. Where there are several, one may also head an inner loop of its own, whose
  // back edges come from nodes that only it leads to. Those edges must stay. Returns the number of headers.
  size_t find_headers(uint32_t loop, std::span<const uint32_t> members) {
    std::vector<uint32_t> pending;
    for (const uint32_t node : members) {
      nodes_[node].is_header = nodes_[node].is_way_in;
      nodes_[node].only_header = kNone;
      if (nodes_[node].is_header) pending.push_back(node);
    }
    nest_.loops[loop].header = std::ranges::min(pending);
    const size_t headers = pending.size();
    if (headers == 1) return headers;

    for (const uint32_t header : pending) nodes_[header].only_header = header;
    while (!pending.empty()) {
      const uint32_t node = pending.back();
      pending.pop_back();
      for (const uint32_t next : graph_.successors(node)) {
        uint32_t& known = nodes_[next].only_header;
        const uint32_t header = nodes_[node].only_header;
        if (nest_.loop_of[next] != loop || nodes_[next].is_header || known == header || known == kSeveral)
          continue;
        known = known == kNone ? header : kSeveral;
        pending.push_back(next);
      }
    }
    return headers;
  }

  bool is_back_edge(uint32_t from, uint32_t to) const {
    return nodes_[to].is_header && nodes_[from].only_header != to;
  }

  const Digraph& graph_;
  std::vector<Node> nodes_;
  LoopNest nest_;
  std::vector<std::vector<uint32_t>> members_;  // Of each loop, until it has been searched.
  std::vector<uint32_t> stack_;
  std::vector<uint32_t> visited_;
  std::vector<Visit> path_;
};

}  // namespace

bool LoopNest::contains(uint32_t loop, uint32_t node) const {
  uint32_t around = loop_of[node];
  while (around != kNone && around > loop) around = loops[around].parent;
  return around == loop;
}

LoopNest find_loops(const Digraph& graph, std::span<const uint32_t> entries) {
  return LoopFinder(graph).find(entries);
}

}  // namespace plumbline::hpcstruct
