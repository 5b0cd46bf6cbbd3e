// Who took part in a run: its processes and threads, their roles, and their times on one clock.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "hpcprof/analyze/input/harvest.hpp"
#include "hpcprof/analyze/unify/unify.hpp"
#include "hpcprof/database/facts/records.hpp"

namespace plumbline::analyze {

struct Roster {
  std::vector<database::ProcessRecord> processes;  // One for each image.
  std::vector<database::ProfileRecord> profiles;   // Only the root has all.
  std::vector<database::LedgerRecord> ledgers;     // Likewise.
  // The time that is owed to the calls of this rank's profiles that never returned.
  std::multimap<uint32_t, PathCost> unfinished_calls;
};

// Adds the times, hosts, commands and crashes to `run`, and the unfinished calls to its metrics.
Roster make_roster(const Harvest& harvest, std::span<const uint64_t> clock_offsets, const Unified& unified,
                   database::RunFacts& run, Team& team);

}  // namespace plumbline::analyze
