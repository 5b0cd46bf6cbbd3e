// The efficiency factors of the POP model. docs/waits.md has their definitions.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Each is unknown if the run cannot tell it.
struct Factors {
  std::optional<double> parallel;
  std::optional<double> load_balance;
  std::optional<double> communication;
  std::optional<double> serialisation;
  std::optional<double> transfer;
};

struct Factor {
  std::string_view key;
  std::string_view label;
  uint32_t depth;  // Those one deeper multiply to it.
  std::optional<double> Factors::*value;
};

inline constexpr Factor kFactors[] = {{"parallel", "parallel efficiency", 0, &Factors::parallel},
                                      {"load_balance", "load balance", 1, &Factors::load_balance},
                                      {"communication", "communication", 1, &Factors::communication},
                                      {"serialisation", "serialisation", 2, &Factors::serialisation},
                                      {"transfer", "transfer", 2, &Factors::transfer}};

struct Efficiency {
  bool has_ranks = false;  // More than one.
  bool has_threads = false;
  size_t width = 0;  // How many threads work at once, in all ranks.
  Factors whole;
  // With both, the parts that multiply to `whole`.
  Factors of_ranks;
  Factors of_threads;
  std::string limitation;  // Why some are unknown.
};

Efficiency find_efficiency(const Run& run);

}  // namespace plumbline::report
