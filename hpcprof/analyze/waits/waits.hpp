// After -t and -e MPI: who waited for whom, why, and the critical path. docs/waits.md has the definitions.
#pragma once

#include "hpcprof/analyze/output/profile_source.hpp"

namespace plumbline::analyze {

struct WaitFacts {
  void add_to(database::RunFacts& run) const;

  std::optional<double> transfer_efficiency;
  bool has_too_many_calls = false;
};

// Adds the metrics to `measured`, their costs to `profiles`, and the critical path to the database. The root
// follows the events that write_events has written. The result is on the root.
WaitFacts add_waits(const std::filesystem::path& database, const ProfileSource& source,
                    Measurements& measured, ProfileList& profiles, Workers& workers);

}  // namespace plumbline::analyze
