#include <catch2/catch.hpp>

#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/tree_rows.hpp"
#include "tests/unit/hpcprof/query/sketch.hpp"

namespace plumbline::report {
namespace {

using Strings = std::vector<std::string>;

Strings drawn(const Sketch& sketch, const TreeRows& shown) {
  Strings rows;
  for (const TreeRow& row : shown.rows) {
    rows.push_back(std::string(row.depth, ' ') + sketch.tree.construct(row.node).name + " " +
                   std::to_string(static_cast<int>(row.cost)));
  }
  return rows;
}

TEST_CASE("calls of one function from several lines are one node") {
  const Sketch sketch(
      {{0, "main"}, {1, ":1"}, {2, "f", 1}, {1, ":2"}, {2, "g", 4}, {1, ":3", 1}, {2, "f", 2}, {3, "h", 3}});
  CHECK(drawn(sketch, top_down(sketch.tree, sketch.costs, {})) ==
        Strings{"main thread 11", " main 11", "  f 6", "   h 3", "  g 4"});
  CHECK(sketch.costs.exclusive[sketch.node("main")] == 1);
  CHECK(sketch.tree.contexts_of(sketch.node("f")).size() == 2);
}

TEST_CASE("a limited tree keeps the costliest rows, and says that it is not whole") {
  const Sketch sketch({{0, "main"}, {1, "small", 1}, {1, "large"}, {2, "inner", 5}});
  const TreeRows shown = top_down(sketch.tree, sketch.costs, {.rows = 4});
  CHECK(drawn(sketch, shown) == Strings{"main thread 6", " main 6", "  large 5", "   inner 5"});
  CHECK_FALSE(shown.is_whole);
}

TEST_CASE("bottom-up divides a function's own cost among its callers") {
  const Sketch sketch({{0, "a"}, {1, "@1"}, {2, "leaf"}, {3, "@9", 3}, {0, "b", 2}, {1, "leaf", 1}});
  CHECK(drawn(sketch, bottom_up(sketch.tree, sketch.costs, {})) ==
        Strings{"leaf 4", " a 3", "  main thread 3", " b 1", "  main thread 1", "b 2", " main thread 2"});
}

TEST_CASE("recursion counts once in a function's inclusive cost") {
  const Sketch sketch({{0, "f", 1}, {1, "g", 2}, {2, "f", 4}, {3, "g", 8}});
  const ConstructCosts flat = costs_by_construct(sketch.tree, sketch.costs);
  CHECK(flat.inclusive[sketch.construct("f")] == 15);
  CHECK(flat.exclusive[sketch.construct("f")] == 5);
  CHECK(flat.inclusive[sketch.construct("g")] == 14);
}

TEST_CASE("the machine copies of a source loop are one loop, even when they nest") {
  const Sketch sketch({{0, "f"}, {1, "@5", 1}, {1, "@5", 2}, {2, "@5", 4}, {0, "g"}, {1, "@5", 8}});
  const ConstructCosts flat = costs_by_construct(sketch.tree, sketch.costs);
  CHECK(ranked_constructs(sketch.tree, flat, Construct::Kind::kLoop, flat.inclusive).size() == 1);
  CHECK(flat.inclusive[sketch.construct("loop at a.c:5")] == 15);
  CHECK(flat.exclusive[sketch.construct("f")] == 7);
}

TEST_CASE("a loop's own cost has its calls, but not their loops or MPI") {
  const Sketch sketch({{0, "f"}, {1, "@1", 1}, {2, "g", 2}, {3, "@2", 4}, {2, "MPI_Wait", 8}});
  CHECK(costs_by_construct(sketch.tree, sketch.costs).exclusive[sketch.construct("loop at a.c:1")] == 3);
}

TEST_CASE("the hot path passes over idle threads and ends at an MPI call") {
  const Sketch sketch({{0, "<omp idle>", 50}, {0, "main"}, {1, "f", 1}, {1, "MPI_Wait"}, {2, "poll", 5}});
  CHECK(sketch.tree.path(hot_path(sketch.tree, sketch.costs).back()) == Strings{"main", "MPI_Wait"});
}

TEST_CASE("a thread that MPI started is background, and a user's thread that calls MPI is not") {
  const Sketch sketch({{0, "start_thread", 0, "/lib/libc.so.6"},
                       {1, "progress", 1, "/lib/libopen-pal.so.40"},
                       {1, "worker"},
                       {2, "PMPI_Send", 1, "/lib/libmpi.so.40"}},
                      {"application thread", ContextRole::kThreadEntry});
  CHECK(sketch.tree[sketch.node("progress")].activity == Activity::kBackground);
  CHECK(sketch.tree[sketch.node("PMPI_Send")].activity == Activity::kMpi);
}

TEST_CASE("an unnamed function of libgfortran is I/O if it formats numbers") {
  constexpr std::string_view kLibrary = "/lib/libgfortran.so.5";
  const Sketch sketch({{0, "dump"},
                       {1, "libgfortran.so.5+0x10", 1, kLibrary},
                       {2, "libgfortran.so.5+0x20", 1, kLibrary},
                       {3, "__snprintf_chk", 1, "/lib/libc.so.6"},
                       {1, "libgfortran.so.5+0x30", 1, kLibrary}});
  CHECK(sketch.tree[sketch.node("libgfortran.so.5+0x10")].activity == Activity::kIo);
  CHECK(sketch.tree[sketch.node("libgfortran.so.5+0x30")].activity == Activity::kWork);
}

TEST_CASE("a frame's activity follows its role, whatever its name") {
  const Sketch sketch({{0, "main"},
                       {1, "exchange", 1, "/app", ContextRole::kMpiCollective},
                       {1, "MPI_Send", 1, "/app", ContextRole::kPlain},
                       {1, "team", 0, "/app", ContextRole::kOpenMpBody},
                       {2, "rest", 1, "/app", ContextRole::kOpenMpWait}});
  CHECK(sketch.tree[sketch.node("exchange")].activity == Activity::kMpi);
  CHECK(sketch.tree[sketch.node("MPI_Send")].is_users);
  CHECK(sketch.tree[sketch.node("team")].is_parallel);
  CHECK(sketch.tree[sketch.node("rest")].activity == Activity::kOpenMpWait);
}

TEST_CASE("a call on a stream is I/O only if the stream is a file") {
  constexpr std::string_view kLibc = "/lib/libc.so.6";
  const Sketch sketch({{0, "save"},
                       {1, "fprintf", 1, kLibc},
                       {2, "write", 1, kLibc},
                       {0, "format"},
                       {1, "fputs", 1, kLibc},
                       {2, "_IO_str_overflow", 1, kLibc}});
  CHECK(sketch.tree[sketch.node("fprintf")].activity == Activity::kIo);
  CHECK(sketch.tree[sketch.node("fputs")].activity == Activity::kWork);
}

TEST_CASE("a path of 100,000 frames needs no deep stack") {
  std::vector<Sketch::Row> rows;
  for (size_t depth = 0; depth < 100000; ++depth) rows.push_back({depth, "f", 1});
  const Sketch sketch(rows);
  CHECK(top_down(sketch.tree, sketch.costs, {}).rows.size() == 100001);
  CHECK(costs_by_construct(sketch.tree, sketch.costs).inclusive[sketch.construct("f")] == 100000);
}

}  // namespace
}  // namespace plumbline::report
