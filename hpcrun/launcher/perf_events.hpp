// perf's generic events, and what the kernel says to any counter.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// A perf or PAPI event, in terms of the kernel's counters.
struct CounterEvent {
  std::string name;
  std::string description;
  std::vector<Counter> counters;
  std::string obstacle;  // Why it has no counters, as a clause; empty if it has.
};

std::vector<CounterEvent> generic_perf_events();

// Also by its other name, or as rNNNN for a raw code. In any letter case.
std::optional<CounterEvent> find_perf_event(const std::string& name);

bool happens_in_kernel(const Counter& counter);

// The period to use when none is given; 0 if a rate serves better.
uint64_t default_period(const Counter& counter);
uint64_t shortest_period(const Counter& counter);

// Why the event cannot be sampled here, as a clause; empty if it can.
std::string find_obstacle(const CounterEvent& event, uint64_t period = 0, uint32_t rate = 0);

}  // namespace plumbline::run
