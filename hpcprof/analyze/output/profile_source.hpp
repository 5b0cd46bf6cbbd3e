#pragma once

#include "hpcprof/analyze/processes/profiles.hpp"

namespace plumbline::analyze {

// What the passes have found.
struct Results {
  const Measurements& measured;
  const Unified& unified;
  const Clocks& clocks;
  const Processes& processes;
  const ProfileList& profiles;
};

// Reads this worker's profiles back from its scratch files, with the database's numbers and on its clock. Any
// thread may read any of them.
class ProfileSource : public Results {
 public:
  ProfileSource(const Results& results, unsigned worker) : Results(results) {
    for (unsigned thread = 0; thread < measured.renumberings.size(); ++thread)
      files_.emplace_back(scratch_path(measured.scratch_folder, worker, thread));
  }

  // Of the run's profiles.
  Share share() const { return measured.share; }

  template <class Record>
  uint32_t length(size_t profile) const {
    return own(profile).scratch.length<Record>();
  }

  // Appends one of a profile's lists to `records`.
  template <class Record>
  void read(size_t profile, std::vector<Record>& records) const {
    const ScratchEntry& entry = own(profile).scratch;
    const std::span<Record> added = entry.load(files_[entry.thread], records);
    const Renumbering& numbers = measured.renumberings[entry.thread];
    const Clock& aligned = clocks.of_image[own(profile).image];
    for (Record& record : added) {
      if constexpr (requires { record.context; })
        record.context = unified.context_of_path[PathId(record.context)];
      if constexpr (requires { record.metric; }) record.metric = numbers.metrics[record.metric];
      if constexpr (requires { record.region; }) record.region = numbers.regions[record.region];
      if constexpr (requires { record.file; }) {
        // Only in a damaged file is it some other label.
        const auto place = measured.file_places.find(LabelKey{record.file});
        record.file = place == measured.file_places.end() ? UINT64_MAX : place->second;
      }
      if constexpr (requires { record.time; }) record.time = aligned(record.time);
      if constexpr (requires { record.start_time; }) record.start_time = aligned(record.start_time);
      if constexpr (requires { record.end_time; }) record.end_time = aligned(record.end_time);
    }

    for (auto [call, end] = profiles.added_costs.equal_range(profile); call != end; ++call) {
      const ContextCost& cost = call->second;
      if constexpr (std::is_same_v<Record, ContextCost>) records.push_back(cost);
      if constexpr (std::is_same_v<Record, database::TotalRecord>) {
        for (Record& total : added) total.amount += total.metric == cost.metric ? cost.amount : 0;
      }
    }
  }

  // Appends the part of a profile's costs that lies in the machine code that is kept.
  void read(size_t profile, std::vector<database::CodeCostRecord>& records) const {
    const ScratchEntry& entry = own(profile).scratch;
    std::vector<ContextCost> costs;
    for (const auto [path, metric, amount] : entry.load(files_[entry.thread], costs)) {
      if (const uint32_t code = unified.code_of_path[PathId{path}]; code != kNoCode) {
        records.push_back({unified.context_of_path[PathId{path}], code,
                           measured.renumberings[entry.thread].metrics[metric], amount});
      }
    }
  }

  const MeasuredProfile& own(size_t profile) const { return measured.profiles[profile - share().first]; }

 private:
  std::vector<OpenFile> files_;
};

}  // namespace plumbline::analyze
