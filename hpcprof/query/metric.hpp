#pragma once

#include <string_view>
#include <vector>

#include "libcommon/roles.hpp"

namespace plumbline::report {

struct Metric {
  // The first three are as in MetricFacts. The last is for a definition, and need not be whole.
  enum class Unit { kCount, kSeconds, kBytes, kNumber };
  struct Term {
    const Metric* metric;
    double factor;
  };

  size_t index = 0;  // In meta.db, and in the facts. Those that the user defined follow.
  std::string_view name;
  std::string_view label;  // Without " (sec)".
  MetricRole role = MetricRole::kPlain;
  Unit unit = Unit::kCount;
  bool is_sampled = true;
  bool is_multiplexed = false;
  bool is_known = true;     // Not in a window of time, if the database does not say when its costs arose.
  bool has_cost = false;    // Anywhere in the run, and it is known.
  std::vector<Term> terms;  // One that the user defined is their sum.

  // System time has some of the samples of CPU time.
  bool has_own_samples() const { return is_sampled && !is_derived(role) && terms.empty(); }
};

inline const char* unit_name(Metric::Unit unit) {
  return unit == Metric::Unit::kSeconds ? "seconds" : unit == Metric::Unit::kBytes ? "bytes" : "count";
}

}  // namespace plumbline::report
