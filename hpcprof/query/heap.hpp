// The heap over time, after -e MEMORY.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Each process counts with the most that it held at any time in the step.
struct HeapStep {
  double from = 0;  // In seconds since the run began.
  double until = 0;
  double bytes = 0;       // Of all selected processes.
  double most_bytes = 0;  // Of any one.
};

// The selected time in equal steps. None if the run has no such history. Paths do not select here.
// `visit` gets each process's own bytes, with its first thread.
using HeapVisitor = std::function<void(ProfileId, std::span<const double> bytes)>;
std::vector<HeapStep> heap_over_time(const Run& run, size_t steps, const HeapVisitor& visit = {});

}  // namespace plumbline::report
