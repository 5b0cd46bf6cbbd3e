// After -t and -e MPI: who waited for whom, why, and the critical path. docs/waits.md has the definitions.
#pragma once

#include "hpcprof/analyze/output/profile_source.hpp"

namespace plumbline::analyze {

struct WaitFacts {
  void add_to(database::RunFacts& run) const;

  std::optional<double> transfer_efficiency;
  std::vector<database::CriticalRecord> critical_path;
  bool has_too_many_calls = false;
};

// Adds the metrics to `measured`, and their costs to `profiles`. All workers collect the events, and the root
// follows them. The result is on the root.
WaitFacts add_waits(const ProfileSource& source, const MessageMatcher& messages, Measurements& measured,
                    ProfileList& profiles, Workers& workers);

}  // namespace plumbline::analyze
