#include "hpcprof/export/changes.hpp"

#include <catch2/catch.hpp>

#include "tests/unit/hpcprof/query/sketch.hpp"

namespace plumbline::report::exports {
namespace {

using Changes = std::vector<Change>;

struct Program {
  StackId stack(std::string_view name) const { return stacks.of(sketch.node(name)); }
  Changes merge(const Changes& samples, const std::vector<Call>& calls) const {
    Changes changes;
    merge_changes(samples, Sequence<Call>(calls), stacks,
                  [&](const Change& each) { changes.push_back(each); });
    return changes;
  }

  Sketch sketch{{{0, "main"},
                 {1, "@3"},
                 {2, "solve", 1},
                 {1, "@9"},
                 {2, "solve", 2},
                 {1, "swap"},
                 {2, "MPI_Send"},
                 {3, "poll"},
                 {1, "MPI_Barrier"}}};
  Stacks stacks{sketch.tree};
  StackId idle = Stacks::kEmpty, main = stack("main"), solve = stack("solve"), swap = stack("swap"),
          send = stack("MPI_Send"), poll = stack("poll"), barrier = stack("MPI_Barrier");
};

TEST_CASE_METHOD(Program, "calls of one function from two loops are one stack") {
  CHECK(stacks.path(solve).size() == 2);
  CHECK(stacks.exclusive(sketch.costs)[solve] == 3);
}

TEST_CASE_METHOD(Program, "equal samples in a row are one change, and the last is left") {
  CHECK(merge({{0, idle}, {5, solve}, {10, solve}, {15, swap}, {20, swap}}, {}) ==
        Changes{{5, solve}, {15, swap}, {20, idle}});
}

TEST_CASE_METHOD(Program, "a call keeps its exact time whatever is sampled in it") {
  CHECK(merge({{0, solve}, {12, poll}, {17, idle}, {33, solve}, {38, idle}}, {{10, 30, send}}) ==
        Changes{{0, solve}, {10, send}, {30, solve}, {38, idle}});
}

TEST_CASE_METHOD(Program, "an unsampled gap between calls goes to their common caller") {
  CHECK(merge({{0, solve}}, {{10, 11, send}, {12, 13, send}, {14, 15, barrier}}) ==
        Changes{{0, solve}, {10, send}, {11, swap}, {12, send}, {13, main}, {14, barrier}, {15, idle}});
}

TEST_CASE_METHOD(Program, "calls that touch stay two calls") {
  CHECK(merge({}, {{1, 2, send}, {2, 3, send}}) == Changes{{1, send}, {2, swap}, {2, send}, {3, idle}});
}

TEST_CASE_METHOD(Program, "time never runs backwards, even where calls overlap") {
  const Changes changes = merge({{4, solve}}, {{1, 9, send}, {5, 6, barrier}});
  CHECK(std::ranges::is_sorted(changes, {}, &Change::time));
  CHECK(changes.back().stack == idle);
}

}  // namespace
}  // namespace plumbline::report::exports
