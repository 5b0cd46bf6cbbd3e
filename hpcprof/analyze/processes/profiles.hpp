// The profiles of a run, one for each measured thread: their times, their ledgers and how they ended.
#pragma once

#include "hpcprof/analyze/processes/processes.hpp"
#include "hpcprof/analyze/unify/unify.hpp"

namespace plumbline::analyze {

struct ProfileList {
  // The root has those of all workers.
  std::vector<database::ProfileRecord> records;
  std::vector<database::LedgerRecord> ledgers;
  std::vector<database::CrashFacts> crashes;
  // By profile, the costs that are in no measured total: those of calls that never returned, and of waits/.
  std::multimap<uint32_t, ContextCost> added_costs;
};

ProfileList list_profiles(const Measurements& measured, const Unified& unified, const Clocks& clocks,
                          const Processes& processes, Workers& workers);

}  // namespace plumbline::analyze
