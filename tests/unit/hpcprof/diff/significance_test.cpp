#include "hpcprof/diff/significance.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "tests/unit/hpcprof/query/sketch.hpp"

namespace plumbline::report {
namespace {

using Names = std::vector<std::string>;
using SketchRows = std::vector<Sketch::Row>;

constexpr double kSampleSeconds = 0.005;

// What is significant, as "exclusive", "inclusive" or "everywhere", and a function's name.
Names significant_changes(const SketchRows& before, const SketchRows& after) {
  const Sketch one(before);
  const Sketch other(after);
  const auto no_source = [](std::string_view) { return Names(); };
  std::vector<Change> changes =
      match_paths({Side{one.tree, one.costs, no_source}, Side{other.tree, other.costs, no_source}}, 1, true);
  const Verdict verdict = judge(changes, {kSampleSeconds, kSampleSeconds});
  Names found;
  const auto name = [](const Change& change) { return change.tree->construct(change.node).name; };
  for (const Change& change : changes) {
    if (change.is_significant)
      found.push_back((change.is_spread ? "inclusive " : "exclusive ") + name(change));
  }
  for (const Change& change : verdict.functions) found.push_back("everywhere " + name(change));
  return found;
}

// main calls `other` and `solve`, which calls many kernels.
SketchRows solver(int kernels, double each, double other) {
  SketchRows rows{{0, "main"}, {1, "other", other}, {1, "solve"}};
  for (int i = 0; i < kernels; ++i) rows.push_back({2, "kernel" + std::to_string(i), each});
  return rows;
}

}  // namespace

TEST_CASE("a change that is spread over callees is that of their innermost caller") {
  CHECK(significant_changes(solver(16, 0.08, 0), solver(16, 0.105, 0)) == Names{"inclusive solve"});
  CHECK(significant_changes(solver(200, 0.01, 2), solver(200, 0.015, 2)) == Names{"inclusive solve"});
  CHECK(significant_changes(solver(16, 0.2, 1), solver(16, 0.1, 2.6)) ==
        Names{"exclusive other", "inclusive solve"});
  CHECK_THAT(significant_changes(solver(16, 10, 1), solver(16, 14, 1)),
             Catch::VectorContains(std::string("inclusive solve")));
}

TEST_CASE("the callers of one function that changed are not listed") {
  CHECK(significant_changes(solver(1, 1, 1), solver(1, 3, 1)) == Names{"exclusive kernel0"});
}

TEST_CASE("a change that is spread over callers is that of their callee") {
  const auto callers = [](double each) {
    SketchRows rows{{0, "main", 80}};
    for (int i = 0; i < 40; ++i)
      rows.insert(rows.end(), {{1, "step" + std::to_string(i), 1}, {2, "lookup", each}});
    return rows;
  };
  CHECK(significant_changes(callers(0.1), callers(0.2)) == Names{"everywhere lookup"});
}

TEST_CASE("waiting that halves is a change, and waiting that follows the drift of the work is none") {
  const auto heat = [](double waiting) {
    return SketchRows{{0, "main"}, {1, "diffuse", 6.8}, {1, "MPI_Allreduce", waiting, "/lib/libmpi.so.40"}};
  };
  CHECK(significant_changes(heat(2.2), heat(1.1)) == Names{"exclusive MPI_Allreduce"});
  CHECK(significant_changes(heat(1.1), heat(1.45)).empty());
}

TEST_CASE("two runs of one program seldom differ, however many call paths it has") {
  const int kernels = GENERATE(3, 30, 100);
  std::mt19937 random(kernels);
  const auto run = [&] {
    SketchRows rows = solver(kernels, 0, 0);
    const double samples = 600 * std::normal_distribution(1.0, 0.02)(random);
    for (int i = 0; i < samples; ++i) rows[3 + random() % kernels].exclusive += kSampleSeconds;
    return rows;
  };
  int alarms = 0;
  for (int pair = 0; pair < 400; ++pair) alarms += !significant_changes(run(), run()).empty();
  CHECK(alarms <= 7);  // Two are expected at most.
}

}  // namespace plumbline::report
