// Two runs, or two groups of like runs, matched call path by call path. A rebuild or an edit does no harm.
#pragma once

#include "hpcprof/diff/significance.hpp"
#include "hpcprof/query/run.hpp"

namespace plumbline::report {

enum class Scaling {
  kNone,
  kStrong,  // The same problem: the cost, summed over all threads, should stay.
  kWeak,    // The same problem for each rank or thread: it should grow as their number does.
};

struct Comparison {
  CostPair total;
  double growth = 1;  // Of the number of ranks or, if that is the same, of threads.
  // The largest exclusive change first; with scaling, the largest loss. Those that are spread follow the last
  // other significant one.
  std::vector<Change> changes;
  Verdict verdict;
  // The paths whose inclusive cost grew by more than noise, each after its callers. The root is the total.
  std::vector<Change> increases;
};

using Runs = std::vector<const Run*>;

// Each side counts with the mean of its runs. Throws an Error if one lacks the metric, which is the first's.
// With scaling or `is_brief`, each MPI call, I/O or wait is one change, with its insides.
Comparison compare(const Runs& before, const Runs& after, const Metric& metric, Scaling scaling,
                   bool is_brief = false);

}  // namespace plumbline::report
