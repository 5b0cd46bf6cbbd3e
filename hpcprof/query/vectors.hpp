// Whether a loop is vectorised.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// How a loop's own floating-point arithmetic divides by width. The shares add up to 1, or are all 0 if it
// has none.
struct VectorMix {
  double scalar = 0;
  double packed128 = 0;
  double packed256 = 0;
  double packed512 = 0;
  double scalable = 0;

  double packed() const { return packed128 + packed256 + packed512 + scalable; }
  bool has_arithmetic() const { return scalar + packed() > 0; }
  bool is_vectorised() const { return packed() >= 0.5; }
  std::string_view commonest_width() const;  // Such as "256-bit".
  std::string text() const;                  // Such as "no" or "95%, 256-bit".
};

using VectorMixes = ByConstruct<std::optional<VectorMix>>;

// The copies of a loop count by their cost in `metric`. Unknown if the database does not say.
VectorMixes vector_mixes(const Run& run, const Metric& metric);

}  // namespace plumbline::report
