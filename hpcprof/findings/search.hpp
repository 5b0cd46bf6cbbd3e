// What the detectors share: the clock, the thresholds, and the search for the code to blame. To add a
// finding, declare its detector at the end of this file and give it a place in findings.cpp.
#pragma once

#include <functional>

#include "hpcprof/findings/findings.hpp"
#include "hpcprof/query/builds.hpp"
#include "hpcprof/query/waits.hpp"

namespace plumbline::report {

// A finding has at least this share of the run at stake.
inline constexpr double kLeastShare = 0.05;

struct Cause {
  NodeId node;  // A function, or its loop with the most at stake.
  double seconds;
  std::vector<NodeId> parts;  // The subtrees that have those seconds. No other cause has any of them.
};

// The seconds at stake in a node's subtree.
using Stake = std::function<double(NodeId)>;

// Follows a stake down from the root, to the deepest of the user's functions that still explain it. `size` is
// each node's inclusive time, summed over all threads. Returns causes of at least `least`, greatest first.
std::vector<Cause> blame(const CallTree& tree, const ByNode<double>& size, double least, const Stake& stake);

// Threads of one process that are meant to share work, in at least two lanes.
struct ThreadGroup {
  uint32_t process = 0;
  std::vector<ProfileIds> lanes;
};

// The function that some threads start in, and in each process those threads.
struct Pool {
  NodeId start;
  std::vector<ThreadGroup> groups;
};

// How long the others wait for one rank, on average.
struct Delay {
  std::optional<size_t> rank;  // An index into Job::ranks. None if they take turns.
  double seconds;
};

class Search {
 public:
  Search(const Run& of, const Metric& with);

  // Each thread's time under a node, without MPI, I/O and waiting for others.
  ByProfile work(NodeId node) const { return run.by_profile(clock, node, not_work); }

  std::vector<NodeId> calls_of(Activity activity) const { return tree.calls_without_setup(activity); }

  std::vector<Cause> blame(const Stake& stake) const {
    return report::blame(tree, costs.inclusive, least_seconds, stake);
  }

  // The same, for seconds that are given by node, without those below it.
  std::vector<Cause> blame(const ByNode<double>& own_stakes) const;
  // The user's function that has most of some seconds, which are given in the same way.
  Cause main_cause(const ByNode<double>& own_stakes) const;
  // Whether a finding is about the function of a node, or about one above or below that.
  bool overlaps(const Finding& finding, NodeId node) const;
  // The line of the user's own code that leads to a node.
  Place users_line(NodeId node, const Metric& metric) const;
  // Such as "relax (called from solve)".
  std::string name_of(NodeId node) const;
  // Adds a finding, with the path and the place of the cause.
  Finding& add(Finding::Kind kind, const Cause& cause, std::string observation, std::string advice);

  const Run& run;
  const CallTree& tree;
  const Job& job;
  const Metric& clock;
  const Costs& costs;
  const std::optional<Costs> without_system;
  const Costs& user_costs;  // Without system time, if the clock is CPU time and that makes a difference.
  const double sample_seconds;
  const std::vector<NodeId> not_work;
  const double span;  // The time of the busiest thread.
  const double least_seconds;
  const Waits waits;
  const Builds builds;
  std::vector<ThreadGroup> openmp_groups;  // A process's main thread and its OpenMP workers.
  std::vector<NodeId> parallel_bodies;     // The bodies of the outermost parallel regions.
  std::vector<Pool> pools;                 // In preorder.

  std::vector<Finding> findings;
  std::vector<Delay> delays;  // From the findings so far. find_mpi leaves that waiting out.

 private:
  void group_threads();
};

void find_rank_imbalance(Search& search);
void find_thread_imbalance(Search& search);
void find_process_imbalance(Search& search);
void find_serial_time(Search& search);
void find_io(Search& search);
void find_locks(Search& search);
void find_latecomers(Search& search);
void find_mpi(Search& search);
void find_system_time(Search& search);
void find_build_faults(Search& search);
void find_hot_loops(Search& search);
void find_python(Search& search);
void find_gpu(Search& search);
void find_shared_cores(Search& search);

}  // namespace plumbline::report
