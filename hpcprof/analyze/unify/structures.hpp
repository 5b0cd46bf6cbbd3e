// Finds or recovers the structure of the sampled code. The workers share out the binaries.
#pragma once

#include "hpcprof/analyze/read/measurements.hpp"
#include "libcommon/structure/structure.hpp"

namespace plumbline::analyze {

// A frame's own cost in the whole run, in the traced metric.
struct FrameCost {
  FrameKey frame;
  uint64_t amount = 0;
};

// What is known of some frames of one module. A module with many is divided among the workers.
struct ModuleStructure {
  Share frames;
  structure::Structure structure;  // Empty if there is a problem.
  std::string binary;              // Where it is now. Empty if it is gone, or its code is not to be kept.
  std::string problem;             // Whole sentences.
};

// `frames` are sorted. The result is on the root, in the same order, and covers all that are code.
std::vector<ModuleStructure> find_structures(std::span<const FrameCost> frames, const Catalog& catalog,
                                             const Input& input, const Options& options, Workers& workers);

}  // namespace plumbline::analyze
