// Keeps the machine code of the costliest functions, so that their assembly can be shown without the binary.
#pragma once

#include "hpcprof/analyze/unify/structures.hpp"

namespace plumbline::analyze {

inline constexpr uint32_t kNoCode = UINT32_MAX;

struct KeptCode {
  std::vector<database::CodeRecord> records;
  std::vector<database::TextRecord> bytes;
  std::vector<database::TextRecord> names;
  std::vector<uint32_t>
      places;  // For each frame, that of its address in `bytes`, or kNoCode. Empty without code.
};

// `frames` are sorted.
KeptCode keep_code(std::span<const FrameCost> frames, std::span<const ModuleStructure> structures,
                   const Catalog& catalog);

}  // namespace plumbline::analyze
