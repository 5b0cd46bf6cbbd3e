// The first pass: reads each file of the run, and keeps its call paths in memory and its costs in a stash.
#pragma once

#include <filesystem>
#include <vector>

#include "hpcprof/analyze/input/catalog.hpp"
#include "hpcprof/analyze/input/paths.hpp"
#include "hpcprof/analyze/input/stash.hpp"
#include "hpcprof/analyze/input/survey.hpp"
#include "hpcprof/analyze/team/team.hpp"

namespace plumbline::analyze {

// What the numbers of metrics and regions in one thread's stash stand for.
struct StashKeys {
  std::vector<Key> metrics;
  std::vector<Key> regions;
};

// A process image, or for a large file that several threads read, a part of one.
struct ImageFacts {
  uint32_t file = 0;  // An index into Input::files.
  uint32_t profiles = 0;
  uint32_t damage = 0;  // The reader's bits.
  uint32_t flags = 0;   // These are as in the header.
  int32_t rank = 0;
  uint32_t ranks = 0;
  uint32_t pid = 0;
  measurement::Ending ending{};
  int32_t end_code = 0;
  uint64_t job = 0;
  uint64_t clock_domain = 0;
  uint64_t start_time = 0;
  uint64_t start_realtime = 0;
  uint64_t mpi_ready_time = 0;
  uint64_t last_time = 0;  // Of its end, or else of its last sign of life.
  uint64_t peak_resident_bytes = 0;
  uint64_t peak_heap_bytes = 0;
  Key host = 0;
  Key command = 0;
  Key program = 0;    // The command without its arguments.
  uint64_t cost = 0;  // In the first sampled metric.
};

// Times are on the clock of the process, and paths and metrics numbered as in the stash.
struct HarvestedProfile {
  measurement::ThreadRecord thread{};
  std::vector<measurement::Snapshot> snapshots;
  Stashed stashed;
  uint32_t image = 0;
};

// What the headers add up to.
struct HeaderSums {
  uint64_t dropped_samples = 0;
  uint64_t unwinder_checks = 0;
  uint64_t unwinder_disagreements = 0;
  double process_fraction = 1;
  uint64_t bytes_transferred = 0;
  uint64_t images_without_transfers = 0;  // Those of which the bytes are unknown.

  void add(const HeaderSums& other);
};

struct Harvest {
  // Of the whole run, on every rank.
  Catalog catalog;
  HeaderSums sums;
  std::vector<ImageFacts> images;  // One for each of Input::files.

  // Of this rank.
  Share share;  // Of the run's profiles.
  std::vector<HarvestedProfile> profiles;
  Paths paths;
  std::vector<StashKeys> stashes;  // By thread.
};

Harvest harvest(const Input& input, const std::filesystem::path& scratch, Team& team);

}  // namespace plumbline::analyze
