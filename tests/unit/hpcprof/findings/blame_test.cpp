#include <catch2/catch.hpp>
#include <map>

#include "hpcprof/findings/search.hpp"
#include "tests/unit/hpcprof/query/sketch.hpp"

namespace plumbline::report {
namespace {

using Stakes = std::map<std::string, double>;

// `own` is what is at stake in each function itself.
Stakes blamed(const Sketch& sketch, const Stakes& own) {
  ByNode<double> stakes(sketch.tree.size());
  for (const auto& [name, seconds] : own) stakes[sketch.node(name)] = seconds;
  stakes = sketch.tree.accumulate(stakes);
  Stakes found;
  for (const Cause& cause :
       blame(sketch.tree, sketch.costs.inclusive, 0.5, [&](NodeId n) { return stakes[n]; })) {
    found[sketch.tree.path(cause.node).back()] = cause.seconds;
  }
  return found;
}

TEST_CASE("blame goes to the deepest function that explains it") {
  const Sketch sketch({{0, "main"}, {1, "step"}, {2, "even", 10}, {2, "uneven"}, {3, "kernel", 10}});
  CHECK(blamed(sketch, {{"kernel", 4}}) == Stakes{{"kernel", 4}});
}

TEST_CASE("blame that is spread evenly through a function stays with it") {
  const Sketch sketch({{0, "main", 20}, {1, "step"}, {2, "a", 10}, {2, "b", 10}});
  CHECK(blamed(sketch, {{"a", 2}, {"b", 2}}) == Stakes{{"step", 4}});
}

TEST_CASE("two faults among sound code are two causes") {
  const Sketch sketch({{0, "main"}, {1, "step"}, {2, "a", 10}, {2, "b", 10}, {2, "even", 20}});
  CHECK(blamed(sketch, {{"a", 3}, {"b", 2}}) == Stakes{{"a", 3}, {"b", 2}});
}

TEST_CASE("blame for the runtime libraries goes to their caller") {
  const Sketch sketch(
      {{0, "main"}, {1, "f", 9}, {2, "sin", 5, "/lib/libm.so.6"}, {2, "cos", 5, "/lib/libm.so.6"}});
  CHECK(blamed(sketch, {{"sin", 2}, {"cos", 2}}) == Stakes{{"f", 4}});
}

}  // namespace
}  // namespace plumbline::report
