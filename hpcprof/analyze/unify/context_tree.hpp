#pragma once

#include "hpcprof/analyze/unify/program.hpp"

namespace plumbline::analyze {

// Calling contexts, numbered as they come. Node 0 is the root, and a parent comes before its children.
class ContextTree {
 public:
  using Node = database::Context;

  ContextTree() { nodes_.number({}); }

  // Adds the contexts from a frame's function down to its line, and returns the last.
  uint32_t add_frame(uint32_t caller, ElementId innermost, const Expansions& expansions);

  // Adds the nodes of another tree, and returns their numbers in this one.
  std::vector<uint32_t> absorb(std::span<const Node> other);

  const std::vector<Node>& nodes() const { return nodes_.items(); }

 private:
  Numbering<Node> nodes_;
  std::vector<ElementId> chain_;
};

// The place of each node in preorder, with siblings by element. It does not depend on their order here.
std::vector<uint32_t> number_in_preorder(std::span<const ContextTree::Node> nodes);

}  // namespace plumbline::analyze
