// Runs of one program at several widths, each set against the narrowest.
#pragma once

#include "hpcprof/diff/comparison.hpp"
#include "hpcprof/query/efficiency.hpp"

namespace plumbline::report {

struct ScalingStudy {
  struct Point {
    const Run* run = nullptr;
    size_t threads = 0;  // That work at once, in all ranks.
    double cost = 0;
    std::optional<double> wall_seconds;
    std::optional<double> speed_up;  // With weak scaling, the larger problem counts.
    std::optional<double> efficiency;
    // How much of the useful work is needed: the narrowest run's, or a multiple of it, over this run's.
    std::optional<double> computation;
    Factors factors;
  };
  struct Row {
    const CallTree* tree;
    NodeId node;
    std::vector<double> costs;  // Exclusive, in each run. A call of MPI or I/O, or a wait, has its insides.
    double loss;                // What it costs too much in the widest run, as a share of that run.
  };

  std::vector<Point> points;  // The narrowest first.
  std::vector<Row> rows;      // By falling loss.
};

// `metric` is one of the first run's.
ScalingStudy study_scaling(const Runs& runs, const Metric& metric, Scaling scaling);

}  // namespace plumbline::report
