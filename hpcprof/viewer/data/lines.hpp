// The source lines that the page knows, and their numbers there.
#pragma once

#include "hpcprof/query/source_lines.hpp"
#include "hpcprof/viewer/data/spots.hpp"

namespace plumbline::report::viewer {

class Lines {
 public:
  // Those of the spots and the crashes and, if the spots lack some, the costliest of each metric.
  Lines(const Excerpt& excerpt, const Spots& spots);

  const std::vector<Place>& places() const { return places_; }  // Sorted.
  int64_t number_of(const Place& place) const;                  // -1 if it is not among them.

  const std::vector<std::vector<LineCost>>& costs() const { return costs_; }  // By the page's metric.
  size_t left_out() const { return left_out_; }                               // Of the first metric's.

 private:
  std::vector<Place> places_;
  std::vector<std::vector<LineCost>> costs_;
  size_t left_out_ = 0;
};

}  // namespace plumbline::report::viewer
