#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "hpcprof/analyze/roster/roster.hpp"

namespace plumbline::analyze {

// Reads this rank's profiles back from the stashes, with the database's numbers and on its clock. Any thread
// may read any of them.
class ProfileSource {
 public:
  ProfileSource(const Harvest& harvest, const Unified& unified, const Roster& roster,
                std::span<const uint64_t> clock_offsets, const std::filesystem::path& scratch, unsigned rank)
      : harvest_(harvest), unified_(unified), roster_(roster), clock_offsets_(clock_offsets) {
    for (unsigned thread = 0; thread < unified.translations.size(); ++thread) {
      stashes_.emplace_back(stash_path(scratch, rank, thread));
    }
  }

  // Of the run's profiles.
  Share share() const { return harvest_.share; }

  const Stashed& stashed(size_t profile) const { return own(profile).stashed; }

  // Appends one of a profile's lists to `records`.
  template <class Record>
  void read(size_t profile, std::vector<Record>& records) const {
    const Stashed& place = stashed(profile);
    const std::span<Record> added = place.load(stashes_[place.thread], records);
    const Translation& numbers = unified_.translations[place.thread];
    const uint64_t offset = clock_offsets_[own(profile).image];
    for (Record& record : added) {
      if constexpr (requires { record.context; }) record.context = unified_.context_of_path[record.context];
      if constexpr (requires { record.metric; }) record.metric = numbers.metrics[record.metric];
      if constexpr (requires { record.region; }) record.region = numbers.regions[record.region];
      if constexpr (requires { record.time; }) record.time += offset;
      if constexpr (requires { record.start_time; }) record.start_time += offset;
      if constexpr (requires { record.end_time; }) record.end_time += offset;
    }

    for (auto [call, end] = roster_.unfinished_calls.equal_range(profile); call != end; ++call) {
      const PathCost& owed = call->second;
      if constexpr (std::is_same_v<Record, PathCost>) records.push_back(owed);
      if constexpr (std::is_same_v<Record, database::TotalRecord>) {
        for (Record& total : added) total.amount += total.metric == owed.metric ? owed.amount : 0;
      }
    }
  }

 private:
  const HarvestedProfile& own(size_t profile) const {
    return harvest_.profiles[profile - harvest_.share.first];
  }

  const Harvest& harvest_;
  const Unified& unified_;
  const Roster& roster_;
  std::span<const uint64_t> clock_offsets_;
  std::vector<OpenFile> stashes_;
};

}  // namespace plumbline::analyze
