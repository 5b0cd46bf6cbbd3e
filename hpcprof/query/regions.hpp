// The regions that the program named through prof.h.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct RegionCost {
  std::string_view name;
  uint32_t depth = 0;
  double inclusive = 0;
  double exclusive = 0;
  Statistics over_ranks;      // Of the inclusive cost.
  std::vector<NodeId> nodes;  // Sorted. None in a database that has only the regions' totals.
  // These two are unknown in a window of time and under a focus.
  std::optional<uint64_t> visits;  // Of all threads.
  std::optional<Statistics> wall;  // Over the ranks.
  std::optional<double> mpi_share;
};

struct RegionCosts {
  std::vector<RegionCost> nested;   // Each region before those inside it, and those by falling cost.
  std::vector<RegionCost> by_name;  // By falling cost. A region inside one of its own name counts once.
};

RegionCosts region_costs(const Run& run, const Metric& metric);

// How long each thread was in regions of this name that it had begun itself.
ByProfile seconds_in_region(const Run& run, std::string_view name);

}  // namespace plumbline::report
