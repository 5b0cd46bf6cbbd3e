// The first pass: reads each file of the run, and keeps its call paths in memory and its costs on disk.
#pragma once

#include <filesystem>
#include <vector>

#include "hpcprof/analyze/read/paths.hpp"
#include "hpcprof/analyze/read/scratch.hpp"
#include "hpcprof/analyze/select/select_run.hpp"

namespace plumbline::analyze {

// A process image: what one file says of its process.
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
  uint64_t last_time = 0;  // Of its end, or else of its last sign of life.
  uint64_t peak_resident_bytes = 0;
  uint64_t peak_heap_bytes = 0;
  database::UsageRecord usage;
  TextKey host{};
  TextKey processor{};
  TextKey settings{};  // A line for each.
  TextKey command{};
  TextKey program{};  // The command without its arguments.
  uint64_t cost = 0;  // In the traced metric.
};

// Times and numbers are as in a scratch file.
struct MeasuredProfile {
  struct Snapshot : measurement::Snapshot {
    PathId path{};
    uint32_t metric_number = 0;
  };

  measurement::ThreadRecord thread{};
  std::vector<Snapshot> snapshots;
  ScratchEntry scratch;
  uint32_t image = 0;
};

// What the files add up to.
struct Sums {
  uint64_t dropped_samples = 0;
  uint64_t unwinder_checks = 0;
  uint64_t unwinder_disagreements = 0;
  double process_fraction = 1;
  uint64_t bytes_transferred = 0;
  uint64_t images_without_transfers = 0;  // Those of which the bytes are unknown.
  uint64_t unknown_records = 0;
  uint32_t flags = 0;  // Those that any header has.
  uint32_t has_thinned_trace = 0;
  uint32_t oldest_version = measurement::kVersion;
  uint64_t dropped_gpu_records = 0;

  void add(const Sums& other);
};

// The database's numbers for those in one scratch file.
struct Renumbering {
  std::vector<uint32_t> metrics;
  std::vector<uint32_t> regions;
};

struct Measurements {
  // Of the whole run, on every worker.
  std::filesystem::path scratch_folder;
  Catalog catalog;
  Sums sums;
  std::vector<ImageFacts> images;              // One for each of Input::files.
  std::vector<database::MetricFacts> metrics;  // These three are in the database's order.
  std::vector<MetricRole> metric_roles;
  std::vector<database::RegionFacts> regions;
  std::vector<database::TextRecord> file_paths;
  std::map<LabelKey, uint64_t> file_places;  // Where each path starts among those.

  // Of this worker.
  Share share;  // Of the run's profiles.
  std::vector<MeasuredProfile> profiles;
  Paths paths;
  std::vector<Renumbering> renumberings;  // By thread.
};

Measurements read_measurements(const Input& input, const std::filesystem::path& scratch_folder,
                               Workers& workers);

}  // namespace plumbline::analyze
