// A cell is the value of one profile, context, metric and propagation. Those that are zero are left out.
#pragma once

#include <cstdint>

#include "hpcprof/database/format.hpp"

namespace plumbline::database {

inline constexpr uint32_t kMaxMetrics = 64;
inline constexpr uint32_t kMaxProfiles = 1 << 24;

// Which of the costs below a context count toward it.
enum Propagation : uint32_t {
  kPoint,         // None.
  kFunction,      // Those that no call separates from it.
  kLexicalAware,  // The same, but a loop leaves out the loops in it.
  kExecution,     // All.
  kPropagations
};

inline constexpr std::array<std::string_view, kPropagations> kPropagationNames{"point", "function",
                                                                               "lex_aware", "execution"};
inline constexpr std::array kCombines{v4::Combine::kSum, v4::Combine::kMin, v4::Combine::kMax};

constexpr uint32_t metric_id(uint32_t metric, Propagation propagation) {
  return metric * kPropagations + propagation;
}

// Readers expect a sum to have the id of what it sums.
constexpr uint16_t summary_id(uint32_t id, v4::Combine combine, size_t metrics) {
  return static_cast<uint16_t>(id + static_cast<size_t>(combine) * metrics * kPropagations);
}

struct Cell {
  uint32_t context;
  uint32_t id : 8;  // From metric_id().
  uint32_t profile : 24;
  uint64_t amount;  // An integer, so that sums are exact in any order.
};

// The size of one profile's block in profile.db.
struct BlockSize {
  uint32_t values = 0;
  uint32_t contexts = 0;
};

}  // namespace plumbline::database
