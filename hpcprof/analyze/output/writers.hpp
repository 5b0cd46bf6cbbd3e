// The last pass, which writes the files of the database.
#pragma once

#include "hpcprof/analyze/output/profile_source.hpp"
#include "hpcprof/analyze/output/sources.hpp"

namespace plumbline::analyze {

// profile.db and cct.db, in three passes: count the values, stream them out by profile, transpose them.
void write_values(const std::filesystem::path& database, const ProfileSource& source, Workers& workers);

void write_profile_tables(const std::filesystem::path& database, const ProfileSource& source,
                          Workers& workers);

void write_traces(const std::filesystem::path& database, const ProfileSource& source, Workers& workers);

struct Unpaired {
  uint64_t sends = 0;
  uint64_t receives = 0;
};

// The tables of calls and messages, and in the scratch folder those of CollectivePart and OtherTimes. The
// result is on the root.
Unpaired write_events(const std::filesystem::path& database, const ProfileSource& source,
                      const MessageMatcher& matcher, Workers& workers);

// Writes the table of roles. Those that neither the sampler nor prof-struct told come from hpcprof/roles.
void write_roles(const std::filesystem::path& database, const Results& results);

// Puts together what the passes found, with a note on each thing that is absent or wrong. For the root.
database::RunFacts describe_run(const Input& input, const Results& results, const Unpaired& unpaired,
                                const Sources& sources);

}  // namespace plumbline::analyze
