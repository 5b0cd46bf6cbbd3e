// Where threads wait for each other, and what makes them wait. docs/waits.md has the methods.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Seconds by node, each without the nodes below it, and summed over ranks and threads.
struct Waits {
  // Until then the lists are empty, as they stay where no thread can wait for another.
  void make_room(const CallTree& tree) {
    for (ByNode<double>* list : {&waiting, &causes, &at_stake}) list->resize(tree.size());
  }

  // The root has that of OpenMP threads that were blocked, where no sample sees them.
  ByNode<double> waiting;
  ByNode<double> causes;
  // The wall time that each cause costs the job, if the order of events showed it. Totals and locks do not
  // count.
  ByNode<double> at_stake;
  bool is_mpi_exact = false;  // Otherwise it comes from samples.
};

Waits find_waits(const Run& run);

// A part of that: what the samples' times show of OpenMP's threads and, unless that is exact, of MPI.
void add_sampled_waits(const Run& run, Waits& waits);

}  // namespace plumbline::report
