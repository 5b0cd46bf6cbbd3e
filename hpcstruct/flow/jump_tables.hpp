#pragma once

#include <vector>

#include "hpcstruct/flow/listing.hpp"

namespace plumbline::hpcstruct {

// All are indices of instructions. An interpreter's computed gotos all share one table.
struct JumpTable {
  std::vector<uint32_t> jumps;
  std::vector<uint32_t> targets;
  // What the entries past the range check point at. They may be real, since what looks like the check can
  // be a comparison of something else.
  std::vector<uint32_t> doubted_targets;
};

struct ComputedJumps {
  std::vector<JumpTable> tables;
  std::vector<uint32_t> unresolved;  // Sorted. Most are tail calls through a pointer.
};

ComputedJumps resolve_computed_jumps(const ElfFile& file, const Listing& listing, Address entry);

}  // namespace plumbline::hpcstruct
