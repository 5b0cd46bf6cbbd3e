// Tells the changes between two runs from noise.
#pragma once

#include "hpcprof/diff/path_match.hpp"

namespace plumbline::report {

struct Sampling {
  double expected_weight = 0;  // Of a sample, in CostPair::expected
  double later_weight = 0;     // and in CostPair::after.
  bool is_repeatable = false;  // An exact count, in which any change is one.
};

struct Verdict {
  bool has_total_changed = false;
  // Functions whose own cost changed, summed over their call paths, where those do not show it.
  std::vector<Change> functions;
};

// Marks `changes`, which are as match_paths gives them.
Verdict judge(std::vector<Change>& changes, const Sampling& sampling);

}  // namespace plumbline::report
