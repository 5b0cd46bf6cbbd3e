// Chooses metrics by their roles.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Null if the run has none. Of several, the first with a cost.
const Metric* find_metric(const Run& run, MetricRole role);

// The cost of all calls of an activity.
double cost_of(const Run& run, const Metric& metric, Activity activity);

// The measured time of MPI's or I/O's calls where that covers what samples show of them; otherwise REALTIME,
// which sees blocking; otherwise CPUTIME. Null if none of them has a cost.
const Metric* clock_for(const Run& run, Activity activity);

// For comparing work. CPUTIME is preferred, since other load on the machine does not stretch it.
const Metric* work_clock(const Run& run);

// A ratio of two metrics, such as instructions per cycle.
struct Derived {
  enum class Form { kRatio, kShare, kRate };

  std::string_view key;
  std::string_view label;
  Form form;
  const Metric* numerator;
  const Metric* denominator;
};

std::vector<Derived> derived_metrics(const Run& run);  // Those whose inputs the run has.

}  // namespace plumbline::report
