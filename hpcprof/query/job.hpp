// Who ran: the selected ranks, and their threads.
#pragma once

#include "hpcprof/database/read/reader.hpp"
#include "hpcprof/query/selection.hpp"

namespace plumbline::report {

using database::ByProfile;
using database::ProfileId;
using Profile = database::ProfileFacts;
using ProfileIds = std::vector<ProfileId>;

// Without a launcher, the whole run is one rank with no number. Helpers and MPI's threads belong to no rank.
struct Rank {
  std::optional<uint32_t> number;
  ProfileIds profiles;
  std::optional<double> wall_seconds;
  std::optional<double> peak_resident_bytes;
  std::optional<double> peak_heap_bytes;

  std::string number_text() const { return std::to_string(number.value_or(0)); }
};

struct Statistics {
  size_t count = 0;
  double sum = 0;
  double mean = 0;
  double min = 0;
  double max = 0;
  size_t max_holder = 0;  // An index into the values.

  static Statistics of(std::span<const double> values);
  void append(const Statistics& next);  // Of the values that follow these.
  double excess() const { return max - mean; }
  bool is_one_alone() const { return max >= 0.98 * sum; }
};

// All reads and writes, as the kernel counts them.
struct Transfers {
  double calls = 0;
  double bytes = 0;
};

class Job {
 public:
  // Throws an Error if the run has no such ranks, threads or process.
  Job(const database::Facts& facts, const database::Profiles& all, const Selection& selection);
  Job(const Job&) = delete;

  // Where the selection cuts profiles, it keeps this much of a thread's time.
  struct KeptTime {
    std::optional<double> wall;
    std::optional<double> cpu;
    double share_of_cpu = 0;
  };
  // Cuts the ledgers and the ranks' wall times to fit. What is known only of whole processes becomes unknown.
  void cut_to(const IdVector<ProfileId, KeptTime>& kept);

  // Threads that lived one after the other share a lane, so the lanes count how many ran at once.
  std::vector<ProfileIds> lanes_of(ProfileIds members) const;

  // For each rank: the sum over its threads; and that of its busiest lane, which is what wall time sees.
  std::vector<double> sum_by_rank(const ByProfile& values) const;
  std::vector<double> wall_by_rank(const ByProfile& values) const;
  Statistics wall_over_ranks(const ByProfile& values) const { return Statistics::of(wall_by_rank(values)); }

  IdVector<ProfileId, std::optional<uint32_t>> rank_indices() const;  // Into `ranks`.
  bool leaves_out_only_helpers() const {
    return selected.size() + helpers_left_out.size() == profiles.size();
  }
  size_t count_threads(const ProfileIds& among) const;      // Without the streams of GPUs.
  std::vector<uint32_t> processes() const;                  // Of the selected ranks.
  Transfers transfers(const database::Facts& facts) const;  // None for a part of a process.
  std::optional<double> wall_seconds() const;               // Of the longest rank.

  const database::Profiles& whole_profiles;  // All of the run's.
  std::optional<database::Profiles> cut_profiles;
  const database::Profiles& profiles;  // The same, with ledgers of what is selected.
  std::vector<Rank> ranks;             // The selected ones, by number.
  ProfileIds selected;                 // Sorted.
  ProfileIds helpers_left_out;         // Those that Selection::has_helpers would add.

 private:
  // The threads of all ranks, lane by lane. Findings walk this for each context, so it is one flat array.
  struct LaneEntry {
    ProfileId profile;
    uint32_t rank : 31;
    uint32_t opens_lane : 1;
  };
  std::vector<LaneEntry> entries_;
};

std::vector<double> sum_by_lane(const std::vector<ProfileIds>& lanes, const ByProfile& values);
std::vector<double> values_of(const ProfileIds& profiles, const ByProfile& values);

}  // namespace plumbline::report
