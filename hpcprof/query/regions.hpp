// The cost of the regions that the program named through prof.h.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct RegionCost {
  std::string_view name;
  uint32_t depth = 0;
  double inclusive = 0;
  double exclusive = 0;
  Statistics over_ranks;  // Of the inclusive cost.
};

struct RegionCosts {
  std::vector<RegionCost> nested;   // Each region before those inside it, and those by falling cost.
  std::vector<RegionCost> by_name;  // By falling cost. A region inside one of its own name counts once.
};

RegionCosts region_costs(const Run& run, const Metric& metric);

}  // namespace plumbline::report
