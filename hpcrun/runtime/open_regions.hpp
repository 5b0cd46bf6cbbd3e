#pragma once

#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run {

// The named regions that a thread is in.
struct OpenRegions {
  static constexpr uint32_t kDeepest = 256;

  // False for the first region that is past our limits.
  bool begin(std::string_view name) {
    const bool has_room = unnamed == 0 && depth < kDeepest;
    const RegionId region = has_room ? process.dictionary.region(innermost, name) : kNoRegion;
    if (region == kNoRegion) return unnamed++ > 0;
    innermost = region;
    ++depth;
    return true;
  }

  // False if none is open.
  bool end() {
    if (unnamed > 0) return --unnamed, true;
    if (depth == 0) return false;
    innermost = process.dictionary.enclosing_region(innermost);
    --depth;
    return true;
  }

  // Whether `innermost` is the last region that this thread began.
  bool is_in_own() const { return depth > 0 && unnamed == 0; }

  // An OpenMP worker takes the region of its team's opener, unless it has begun one itself.
  void inherit(RegionId region) {
    if (depth == 0) innermost = region;
  }

  void note_if_open() const {
    if (depth > 0) notice::region_left_open(process.dictionary.name(innermost));
  }

  RegionId innermost{};
  uint32_t depth = 0;    // Of those that this thread began.
  uint32_t unnamed = 0;  // Begun within them, past our limits.
};

}  // namespace plumbline::run
