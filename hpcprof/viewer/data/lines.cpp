#include "hpcprof/viewer/data/lines.hpp"

#include <set>

namespace plumbline::report::viewer {

constexpr size_t kMostLineCosts = 20'000;

Lines::Lines(const Excerpt& excerpt, const Spots& spots) {
  std::set<Place> chosen;
  for (const Spot& spot : spots.list()) {
    if (spot.kind == Spot::Kind::kLine) chosen.insert(spot.line);
  }
  for (const Crash& crash : excerpt.crashes()) {
    for (const Crash::Frame& frame : crash.frames) {
      if (frame.place.line != 0) chosen.insert(frame.place);
    }
  }
  for (const Metric* metric : excerpt.metrics()) {
    std::vector<std::pair<double, Place>> costly;
    for (const LineCost& line : costs_.emplace_back(line_costs(excerpt.run, *metric)))
      costly.emplace_back(line.inclusive, line.place);
    keep_heaviest(costly, excerpt.rows_for_metric(kMostLineCosts));
    for (const auto& [cost, place] : costly) chosen.insert(place);
  }
  places_.assign(chosen.begin(), chosen.end());
  left_out_ = std::ranges::count_if(costs_.front(),
                                    [&](const LineCost& line) { return !chosen.contains(line.place); });
}

int64_t Lines::number_of(const Place& place) const {
  const auto found = std::ranges::lower_bound(places_, place);
  return found != places_.end() && *found == place ? found - places_.begin() : -1;
}

}  // namespace plumbline::report::viewer
