// Writes what has a row for each profile: the tables of facts, and trace.db.
#pragma once

#include "hpcprof/analyze/output/profile_source.hpp"

namespace plumbline::analyze {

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

}  // namespace plumbline::analyze
