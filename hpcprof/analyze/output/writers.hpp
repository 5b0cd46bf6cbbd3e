// The last pass, which writes the files of the database.
#pragma once

#include "hpcprof/analyze/output/profile_source.hpp"
#include "hpcprof/analyze/output/sources.hpp"

namespace plumbline::analyze {

// profile.db and cct.db, in three passes: count the values, stream them out by profile, transpose them.
void write_values(const std::filesystem::path& database, const ProfileSource& source, const Unified& unified,
                  std::span<const database::MetricFacts> metrics, const Processes& processes,
                  const ProfileList& profiles, Workers& workers);

void write_profile_tables(const std::filesystem::path& database, const ProfileSource& source,
                          Workers& workers);

void write_traces(const std::filesystem::path& database, const ProfileSource& source,
                  const Processes& processes, Workers& workers);

struct Unpaired {
  uint64_t sends = 0;
  uint64_t receives = 0;
};

// The result is on the root.
Unpaired write_messages(const std::filesystem::path& database, const ProfileSource& source,
                        const MessageMatcher& messages, const Clocks& clocks, Workers& workers);

// Writes the table of roles. Those that neither the sampler nor prof-struct told come from hpcprof/roles.
void write_roles(const std::filesystem::path& database, const database::Symbols& symbols,
                 const Measurements& measured, const Processes& processes);

// Puts together what the passes found, with a note on each thing that is absent or wrong. For the root.
database::RunFacts describe_run(const Input& input, const Measurements& measured, const Program& program,
                                const Clocks& clocks, const Processes& processes, const ProfileList& profiles,
                                const Unpaired& unpaired, const Sources& sources);

}  // namespace plumbline::analyze
