#pragma once

#include <cstdint>
#include <vector>

namespace plumbline::report {

using RankList = std::vector<std::pair<uint32_t, uint32_t>>;  // Inclusive ranges.

// The part of a run that a report is about. A filter is a field here, and is applied in one place: in Job if
// it chooses profiles, in Values if it chooses costs within them, and in CallTree if it chooses frames.
struct Selection {
  RankList ranks;  // None means all.
  bool has_helpers = false;
};

}  // namespace plumbline::report
