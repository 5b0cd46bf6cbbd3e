// Joins the call trees of two runs into one tree of call paths.
#pragma once

#include "hpcprof/diff/function_match.hpp"

namespace plumbline::report {

struct CostPair {
  double before = 0;
  double after = 0;
  double expected = 0;                      // What `after` would be without a change.
  std::array<std::vector<double>, 2> runs;  // What `before` and `after` are the means of, if of several.

  double difference() const { return after - expected; }
  double larger() const { return std::max(expected, after); }
  CostPair& operator+=(const CostPair& other) {
    before += other.before;
    after += other.after;
    expected += other.expected;
    for (const size_t side : {0, 1}) {
      runs[side].resize(std::max(runs[side].size(), other.runs[side].size()));
      for (size_t run = 0; run < other.runs[side].size(); ++run) runs[side][run] += other.runs[side][run];
    }
    return *this;
  }
};

struct Change {
  const CallTree* tree = nullptr;  // The later run's, if the path is there.
  NodeId node = kRoot;
  size_t parent = 0;
  FunctionKey function{};
  CostPair exclusive;  // With the function's loops.
  CostPair inclusive;
  bool is_significant = false;
  bool has_inclusive_changed = false;
  bool is_spread = false;  // What is significant is the inclusive change, and no one callee explains it.
};

// The root comes first, and each path after its parent. A cost is expected to grow by the factor `growth`.
// With `whole_calls`, what lies under an MPI call, I/O or a wait is charged to that call.
std::vector<Change> match_paths(const Sides& sides, double growth, bool whole_calls);

}  // namespace plumbline::report
