// A made-up PMU behind PerfEvent, and a made-up clock. It has four counters, and rotates its events by one at
// each tick, as Linux does.
#pragma once

#include <cstdint>
#include <vector>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {

struct ModelPmu {
  static constexpr uint64_t kStep = 4000;  // In nanoseconds.
  static constexpr uint64_t kBigCore = 4, kSmallCore = 10;

  struct Event {
    uint64_t config = 0;
    uint64_t rate = 0;
    double period = 0;
    double left = 0;
    double count = 0;
    double count_at_tick = 0;
    uint64_t enabled = 0;
    uint64_t running = 0;
    uint64_t last_overflow = 0;
    uint64_t interrupts = 0;
    bool is_open = true;
  };

  // Lets a step pass, in which `amounts[N]` events of config N happen. Returns the descriptors that overflow.
  std::vector<int> step(std::initializer_list<double> amounts);

  uint64_t hz = 250;
  uint64_t competing_events = 1;  // With those that are open.
  uint64_t rate_limit = 100'000;
  uint64_t core = kBigCore;  // Events that name no PMU count only on the big one.
  uint64_t time = 0;
  std::vector<Event> events;  // By descriptor.
};

inline ModelPmu pmu;

}  // namespace plumbline::run
