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

  // Of every profile of the run. All workers call this together.
  template <class Record>
  std::vector<uint32_t> all_lengths(Workers& workers) const {
    std::vector<uint32_t> lengths;
    for (size_t profile = share().first; profile < share().last; ++profile)
      lengths.push_back(length<Record>(profile));
    workers.gather_to_all(lengths);
    return lengths;
  }

  // One of a profile's lists that may be too long for memory.
  template <class Record>
  Sequence<Record> sequence(size_t profile) const {
    const ScratchEntry& entry = own(profile).scratch;
    return read_sequence<Record>(&files_[entry.thread], entry.offset_of<Record>(), entry.length<Record>())
        .template into<Record>([this, profile](const Record& record, std::vector<Record>& records) {
          translate(own(profile), records.emplace_back(record));
        });
  }

  // Appends one of the others to `records`.
  template <class Record>
  void read(size_t profile, std::vector<Record>& records) const {
    const MeasuredProfile& measures = own(profile);
    const std::span<Record> added = measures.scratch.load(files_[measures.scratch.thread], records);
    for (Record& record : added) translate(measures, record);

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
  template <class Record>
  void translate(const MeasuredProfile& profile, Record& record) const {
    const Renumbering& numbers = measured.renumberings[profile.scratch.thread];
    const Clock& aligned = clocks.of_image[profile.image];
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

  std::vector<OpenFile> files_;
};

}  // namespace plumbline::analyze
