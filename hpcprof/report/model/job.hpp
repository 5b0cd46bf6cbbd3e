// Who ran: the ranks that a report is about, and their threads.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hpcprof/database/facts/run.hpp"
#include "hpcprof/database/read/reader.hpp"

namespace plumbline::report {

// Inclusive ranges of rank numbers. None means the whole run.
using RankList = std::vector<std::pair<uint32_t, uint32_t>>;

// The profiles that a report is about.
struct Choice {
  RankList ranks;
  bool has_helpers = false;
};

// Places in Reader::profiles().
using Profiles = std::vector<size_t>;

// A value for each of Reader::profiles().
using ByProfile = std::vector<double>;

// What became of a thread's wall time, in seconds. The first five add up to it.
struct Ledger {
  double paused = 0;
  double running = 0;
  double queued = 0;  // Waiting for a core.
  double blocked = 0;
  double unknown = 0;
  double dropped_cpu_time = 0;
  double dropped_real_time = 0;

  double measured() const { return running + queued + blocked + unknown; }
};

struct Thread {
  uint32_t process = 0;
  std::optional<uint32_t> rank;  // A helper process has the one that it inherited.
  bool is_main = false;
  bool is_openmp_worker = false;
  bool is_in_helper = false;  // Its process is a launcher, shell, daemon or child of a rank.
  bool is_of_mpi = false;     // MPI started it for itself.
  Ledger ledger;              // All zero for HPCToolkit's.
  double start = 0;           // Seconds into the run. HPCToolkit's threads count as living throughout.
  double end = 1;
};

// Without a launcher, the whole run is one rank with no number. Helpers and MPI's threads belong to no rank.
struct Rank {
  std::optional<uint32_t> number;
  Profiles profiles;
  std::optional<double> wall_seconds;
  std::optional<double> peak_resident_bytes;
  std::optional<double> peak_heap_bytes;
};

struct Statistics {
  size_t count = 0;
  double sum = 0;
  double mean = 0;
  double min = 0;
  double max = 0;
  size_t max_holder = 0;  // An index into the values.

  static Statistics of(std::span<const double> values);
  // Takes in the values that follow these.
  void append(const Statistics& next);
  double excess() const { return max - mean; }
  bool is_one_alone() const { return max >= 0.98 * sum; }
};

struct Job {
  // Throws an Error if a chosen range has no rank of the run.
  Job(const database::Reader& reader, const std::optional<database::RunFacts>& facts, const Choice& choice);

  // Threads that lived one after the other share a lane, so the lanes count how many ran at once.
  std::vector<Profiles> lanes_of(Profiles members) const;

  // For each rank: the sum over its threads; and that of its busiest lane, which is what wall time sees.
  std::vector<double> sum_by_rank(const ByProfile& values) const;
  std::vector<double> wall_by_rank(const ByProfile& values) const;

  bool has_all_ranks() const { return others.size() == helpers_left_out.size(); }
  std::optional<double> wall_seconds() const;  // Of the longest rank.

  std::vector<Thread> threads;  // One for each of Reader::profiles().
  std::vector<Rank> ranks;      // The chosen ones, by number.
  Profiles profiles;            // The chosen ones,
  Profiles others;              // and the rest.
  Profiles helpers_left_out;    // Those of `others` that Choice::has_helpers would add.

 private:
  // The threads of all ranks, lane by lane. Findings walk this for each context, so it is one flat array.
  struct Seat {
    uint32_t profile;
    uint32_t rank : 31;
    uint32_t opens_lane : 1;
  };
  std::vector<Seat> seats_;
};

std::vector<double> sum_by_lane(const std::vector<Profiles>& lanes, const ByProfile& values);

// Throws the Error for a table of the folder `facts` that refers to something that does not exist.
void require_sound(bool is_sound, const database::Reader& reader, std::string_view table);

}  // namespace plumbline::report
