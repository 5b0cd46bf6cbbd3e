#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "hpcprof/analyze/unify/program.hpp"

namespace plumbline::analyze {

// Calling contexts, numbered as they come. Node 0 is the root, and a parent comes before its children.
class ContextTree {
 public:
  using Node = database::ContextLink;

  // Adds the contexts from a frame's function down to its line, and returns the last.
  uint32_t add_frame(uint32_t caller, ElementId innermost, const Expansions& expansions) {
    chain_.clear();
    for (ElementId id = innermost; id != kNo<ElementId>; id = expansions.elements[id].parent)
      chain_.push_back(id);
    // A sample inside a measured call has that function twice: as the label, and as the first frame below it.
    const auto labels = expansions.labels.find(chain_.back());
    if (labels != expansions.labels.end() && std::ranges::count(labels->second, nodes()[caller].element) > 0)
      chain_.pop_back();

    uint32_t context = caller;
    for (auto element = chain_.rbegin(); element != chain_.rend(); ++element)
      context = number({context, *element});
    return context;
  }

  // Adds the nodes of another tree, and returns their numbers in this one.
  std::vector<uint32_t> absorb(std::span<const Node> other) {
    std::vector<uint32_t> numbers(other.size());
    for (size_t i = 1; i < other.size(); ++i)
      numbers[i] = number({numbers[other[i].parent], other[i].element});
    return numbers;
  }

  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  // Most nodes have one child, so only further ones are hashed.
  uint32_t number(const Node& node) {
    uint32_t* known = &first_children_[node.parent];
    if (*known != 0 && nodes_[*known].element != node.element) known = &further_children_[node];
    if (*known != 0) return *known;
    *known = nodes_.size();
    nodes_.push_back(node);
    first_children_.push_back(0);
    return nodes_.size() - 1;
  }

  std::vector<Node> nodes_{Node{}};
  std::vector<uint32_t> first_children_{0};
  boost::unordered_flat_map<Node, uint32_t, HashOfBytes> further_children_;
  std::vector<ElementId> chain_;
};

// The place of each node in preorder, with siblings by element. It does not depend on their order here.
inline std::vector<uint32_t> number_in_preorder(std::span<const ContextTree::Node> nodes) {
  std::vector<uint32_t> sizes(nodes.size(), 1);
  std::vector<uint64_t> by_element;
  for (size_t i = nodes.size(); --i > 0;) sizes[nodes[i].parent] += sizes[i];
  for (size_t i = 1; i < nodes.size(); ++i) {
    const bool has_siblings = sizes[nodes[i].parent] > sizes[i] + 1;
    if (has_siblings) by_element.push_back(uint64_t{index_of(nodes[i].element)} << 32 | i);
  }
  boost::sort::pdqsort(by_element.begin(), by_element.end());

  // First each node's distance from its parent, and then from the root.
  std::vector<uint32_t> numbers(nodes.size(), 1);
  numbers[0] = 0;
  std::vector<uint32_t> taken(nodes.size(), 1);
  for (const uint64_t entry : by_element) {
    const auto node = static_cast<uint32_t>(entry);
    numbers[node] = taken[nodes[node].parent];
    taken[nodes[node].parent] += sizes[node];
  }
  for (size_t i = 1; i < nodes.size(); ++i) numbers[i] += numbers[nodes[i].parent];
  return numbers;
}

}  // namespace plumbline::analyze
