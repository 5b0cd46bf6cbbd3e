#pragma once

#include "hpcprof/analyze/processes/profiles.hpp"

namespace plumbline::analyze {

// Reads this worker's profiles back from its scratch files, with the database's numbers and on its clock. Any
// thread may read any of them.
class ProfileSource {
 public:
  ProfileSource(const Measurements& measured, const Unified& unified, const Clocks& clocks,
                const ProfileList& profiles, unsigned worker)
      : measured_(measured), unified_(unified), clocks_(clocks), profiles_(profiles) {
    for (unsigned thread = 0; thread < measured.renumberings.size(); ++thread)
      files_.emplace_back(scratch_path(measured.scratch_folder, worker, thread));
  }

  // Of the run's profiles.
  Share share() const { return measured_.share; }

  template <class Record>
  uint32_t length(size_t profile) const {
    return own(profile).scratch.length<Record>();
  }

  // Appends one of a profile's lists to `records`.
  template <class Record>
  void read(size_t profile, std::vector<Record>& records) const {
    const ScratchEntry& entry = own(profile).scratch;
    const std::span<Record> added = entry.load(files_[entry.thread], records);
    const Renumbering& numbers = measured_.renumberings[entry.thread];
    const uint64_t offset = clocks_.offsets[own(profile).image];
    for (Record& record : added) {
      if constexpr (requires { record.context; })
        record.context = unified_.context_of_path[PathId(record.context)];
      if constexpr (requires { record.metric; }) record.metric = numbers.metrics[record.metric];
      if constexpr (requires { record.region; }) record.region = numbers.regions[record.region];
      if constexpr (requires { record.time; }) record.time += offset;
      if constexpr (requires { record.start_time; }) record.start_time += offset;
      if constexpr (requires { record.end_time; }) record.end_time += offset;
    }

    for (auto [call, end] = profiles_.open_calls.equal_range(profile); call != end; ++call) {
      const ContextCost& cost = call->second;
      if constexpr (std::is_same_v<Record, ContextCost>) records.push_back(cost);
      if constexpr (std::is_same_v<Record, database::TotalRecord>) {
        for (Record& total : added) total.amount += total.metric == cost.metric ? cost.amount : 0;
      }
    }
  }

 private:
  const MeasuredProfile& own(size_t profile) const { return measured_.profiles[profile - share().first]; }

  const Measurements& measured_;
  const Unified& unified_;
  const Clocks& clocks_;
  const ProfileList& profiles_;
  std::vector<OpenFile> files_;
};

}  // namespace plumbline::analyze
