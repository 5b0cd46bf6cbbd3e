// What version 4 cannot hold lies in the database's folder `facts`. This is facts/run.json, which is small
// and always read whole. What grows with the run is in the tables of records.hpp.
//
// Times are in nanoseconds, and points in time count from the epoch, on the clock of trace.db.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace plumbline::database {

inline constexpr char kFactsFolder[] = "facts";
inline constexpr uint32_t kFactsVersion = 1;

struct MetricFacts {
  enum class Unit { kCount, kNanoseconds, kBytes };

  std::string name;
  Unit unit = Unit::kCount;
  bool sampled = false;      // Otherwise counted at each call.
  bool multiplexed = false;  // The counter ran part of the time, and was scaled up.
  uint64_t period = 0;       // The longest in use, in `unit`; 0 if it is unknown or the metric is exact.
  uint64_t amount = 0;       // Of the whole run, in `unit`.
  uint64_t samples = 0;
  uint64_t partial_samples = 0;  // Those of `samples` under the unknown entry.

  // An amount as the version 4 files give it: they hold seconds.
  double value(uint64_t of) const { return static_cast<double>(of) / scale(); }
  double scale() const { return unit == Unit::kNanoseconds ? 1e9 : 1; }
};

struct RegionFacts {
  std::string name;
  std::optional<uint32_t> parent;  // An earlier region. A name under two parents is two regions.
};

// A thread that met a fault or aborted, and did not recover.
struct CrashFacts {
  static constexpr int32_t kMpiAbort = 1000;  // In place of a signal. `address` is then the error code.

  int32_t signal = 0;
  uint64_t address = 0;
  uint32_t context = 0;  // The id of the innermost context; 0 if the stack is unknown.
  uint32_t profile = 0;
};

// Something that the reader of a report must be told.
struct Note {
  enum class Kind {
    kOtherRuns,    // The folder holds runs besides this one.
    kMissing,      // Ranks left no measurement.
    kUnfinished,   // Processes were killed, or still run.
    kDamaged,      // Files are truncated, damaged or unreadable.
    kBinary,       // A binary is gone or was rebuilt, or its source has changed.
    kMeasurement,  // The sampler has something to say, or an event delivered nothing.
    kTimeline,     // Clocks were corrected, or messages are unpaired.
  };

  Kind kind = Kind::kMeasurement;
  std::string text;  // Whole sentences, on one line.
};

struct RunFacts {
  uint32_t id = 1;  // What --run takes: the runs of a folder are numbered from 1, oldest first.
  std::string command;
  uint64_t start_time = 0;
  uint64_t end_time = 0;

  uint32_t ranks = 0;  // As launched, absent ones included; 0 without a launcher.
  double process_fraction = 1;
  std::vector<uint32_t> missing_ranks;  // Empty if `process_fraction` explains those that are absent.
  std::vector<uint32_t> killed_ranks;   // By any signal. Those of other hosts may in fact still run.
  std::vector<uint32_t> running_ranks;
  std::vector<uint32_t> damaged_ranks;
  std::vector<std::string> damaged_files;
  std::vector<std::string> missing_binaries;

  uint64_t dropped_samples = 0;
  bool checks_unwinder = false;
  uint64_t unwinder_checks = 0;
  uint64_t unwinder_disagreements = 0;
  uint64_t unpaired_sends = 0;
  uint64_t unpaired_receives = 0;
  // By all the reads and writes of all processes, as the kernel counts them.
  std::optional<uint64_t> bytes_transferred;

  bool is_trace_thinned = false;  // It was measured without -t.
  // With -t and -e MPI: the part of the time from MPI_Init to MPI_Finalize that an instant network would
  // leave.
  std::optional<double> transfer_efficiency;
  std::vector<std::string> processors;  // The distinct models.
  std::vector<std::string> settings;    // Of the first rank, such as "OMP_NUM_THREADS=4".

  std::vector<Note> notes;  // On all that is absent or wrong, except dropped samples.
  std::vector<CrashFacts> crashes;

  // The tables refer to these by index.
  std::vector<MetricFacts> metrics;  // In the order of meta.db.
  std::vector<RegionFacts> regions;
  std::vector<std::string> hosts;  // In the order of the logical NODE identifiers.
  std::vector<std::string> commands;
  std::vector<std::string> compilers;  // As DW_AT_producer has them.
};

void write_run_facts(const RunFacts& facts, const std::filesystem::path& database);

// Nothing for a database of HPCToolkit's own. Throws an Error if the file is damaged or too new.
std::optional<RunFacts> read_run_facts(const std::filesystem::path& database);

}  // namespace plumbline::database
