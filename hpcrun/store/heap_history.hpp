#pragma once

#include <algorithm>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::run {

// The heap holds `bytes` from `age` on. When the steps are used up, each two become one.
inline void add_to_history(measurement::HeapHistory& history, uint64_t age, uint64_t bytes) {
  constexpr uint32_t kSteps = measurement::HeapHistory::kSteps;
  constexpr uint32_t kFirstShift = 20;  // A millisecond.
  const auto begin_steps = [&](uint32_t count) {
    while (history.steps < count) history.most[history.steps++] = history.bytes;
  };
  for (history.shift = std::max(history.shift, kFirstShift); age >> history.shift >= kSteps;
       ++history.shift) {
    begin_steps(kSteps);
    for (size_t i = 0; i < kSteps / 2; ++i)
      history.most[i] = std::max(history.most[2 * i], history.most[2 * i + 1]);
    history.steps = kSteps / 2;
  }
  begin_steps((age >> history.shift) + 1);
  uint64_t& most = history.most[history.steps - 1];
  most = std::max(most, history.bytes = bytes);
}

}  // namespace plumbline::run
