// The processes of a run: their roles, commands and endings, and their times on one clock.
#pragma once

#include "hpcprof/analyze/alignment/clocks.hpp"

namespace plumbline::analyze {

struct Processes {
  std::vector<database::ProcessRecord> records;  // These two have one for each image.
  std::vector<database::UsageRecord> usage;
  uint64_t start_time = 0;  // Of the run.
  uint64_t end_time = 0;

  // Only the root has these.
  std::vector<std::string> hosts;
  std::vector<TextKey> commands;
  TextKey command{};  // These two are of the run.
  TextKey settings{};
};

Processes list_processes(const Input& input, const Measurements& measured, const Clocks& clocks,
                         Workers& workers);

// Tells each rank proper from the launchers, shells, daemons and forked children that carry its variables.
// In a run without ranks or MPI, only MPI's launchers and daemons are helpers.
std::vector<ProcessRole> assign_roles(std::span<const ImageFacts> images, const Catalog& catalog);

}  // namespace plumbline::analyze
