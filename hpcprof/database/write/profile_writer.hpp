// Writes profile.db. Every block's place follows from the sizes, so any thread of any process can write any
// profile, and the bytes are the same whoever does.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "hpcprof/database/facts/records.hpp"
#include "hpcprof/database/facts/run.hpp"
#include "hpcprof/database/write/cells.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::database {

// A stretch of the summary profile, by context and then id. `starts` count from its own first value.
struct SummaryPart {
  std::vector<v4::ValueOfMetric> values;
  std::vector<v4::StartOfContext> starts;
};

// How many values and contexts some of the summary has.
struct SummarySize {
  uint64_t values = 0;
  uint64_t contexts = 0;
};

class ProfileWriter {
 public:
  ProfileWriter(const std::filesystem::path& database, std::span<const MetricFacts> metrics,
                std::span<const BlockSize> sizes);

  // Writes the profiles from `first` up to `last`. Cells are sorted by profile, context and id.
  void write(uint32_t first, uint32_t last, std::span<const Cell> cells, std::vector<char>& buffer) const;

  // `before` is the size of all parts before it.
  void write(SummaryPart& part, SummarySize before, SummarySize whole) const;

  // One process writes the rest of the file.
  void write_index(std::span<const std::string> hosts, std::span<const ProcessRecord> processes,
                   std::span<const ProfileRecord> profiles, SummarySize summary) const;

  void close() { file_.close(); }

 private:
  OpenFile file_;
  std::span<const MetricFacts> metrics_;
  std::span<const BlockSize> sizes_;
  std::vector<v4::Pointer> starts_;  // Of each profile's block, and then of the summary's.
};

}  // namespace plumbline::database
