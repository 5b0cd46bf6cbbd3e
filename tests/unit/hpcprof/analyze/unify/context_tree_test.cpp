#include "hpcprof/analyze/unify/context_tree.hpp"

#include <catch2/catch.hpp>

namespace plumbline::analyze {
namespace {

// Each node but the root, as its parent and its element.
std::vector<ContextTree::Node> tree_of(std::initializer_list<std::array<uint32_t, 2>> pairs) {
  std::vector<ContextTree::Node> nodes(1);
  for (const auto& [parent, element] : pairs) nodes.push_back({parent, ElementId{element}});
  return nodes;
}

}  // namespace

TEST_CASE("Contexts are numbered in preorder with siblings by element, whatever order they came in") {
  // Element 1 has 2 and 5 under it, and 2 has 9.
  const auto forwards = tree_of({{0, 1}, {1, 2}, {2, 9}, {1, 5}, {0, 3}});
  const auto backwards = tree_of({{0, 3}, {0, 1}, {2, 5}, {2, 2}, {4, 9}});
  CHECK(number_in_preorder(forwards) == std::vector<uint32_t>{0, 1, 2, 3, 4, 5});
  CHECK(number_in_preorder(backwards) == std::vector<uint32_t>{0, 5, 1, 4, 2, 3});
}

TEST_CASE("Absorbing a tree adds only the contexts that are new") {
  ContextTree tree;
  tree.absorb(tree_of({{0, 1}, {1, 2}}));
  CHECK(tree.absorb(tree_of({{0, 2}, {0, 1}, {2, 2}})) == std::vector<uint32_t>{0, 3, 1, 2});
  CHECK(tree.nodes().size() == 4);
}

}  // namespace plumbline::analyze
