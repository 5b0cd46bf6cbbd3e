// Writes profile.db and cct.db in three passes: count the values, stream them out by profile, transpose them.
#pragma once

#include "hpcprof/analyze/output/profile_source.hpp"

namespace plumbline::analyze {

void write_values(const std::filesystem::path& database, const ProfileSource& source, const Unified& unified,
                  std::span<const database::MetricFacts> metrics, const Processes& processes,
                  const ProfileList& profiles, Workers& workers);

}  // namespace plumbline::analyze
