// What is wrong with a run, and what to try. docs/reports.md explains how each kind is worked out.
#pragma once

#include "hpcprof/query/stacks.hpp"

namespace plumbline::report {

struct Finding {
  enum class Kind {
    kImbalance,
    kSerial,
    kMpi,
    kIo,
    kHotLoop,
    kLate,
    kLock,
    kSystem,
    kPlacement,
    kBuild,
    kGil,
    kPython,
    kImport,
    kHang,
    kGpuIdle,
    kGpu
  };
  // Findings are sorted by this, and then by their seconds.
  enum class Standing {
    kFault,
    kConsequence,  // Another finding may explain it.
    kLead,         // Its seconds are all that the code takes, and not what a change would save.
  };

  Kind kind = Kind::kHotLoop;
  NodeId node = kRoot;
  double seconds = 0;  // Of wall time.
  std::string observation;
  std::string advice;  // Empty if nothing that was measured supports any.
  Place place;
  std::vector<std::string> path;
  Standing standing = Standing::kFault;

  std::string_view kind_name() const;
  // Its path and its line, unless the path ends with that.
  std::string where() const;
  std::string text() const { return advice.empty() ? observation : observation + " " + advice; }
};

struct Findings {
  std::vector<Finding> list;
  std::string limitation;  // Why something could not be judged, in whole sentences; or empty.
};

Findings find_problems(const Run& run);

// One of those: that the job is stuck, or has not left one loop. `groups` are its stacks.
std::optional<Finding> find_standstill(const Run& run, std::span<const StackGroup> groups);

// All that is absent from a run or weakens its numbers, as sentences.
std::vector<std::string> notices(const Run& run);
// One of those. Empty unless samples show time in MPI that -e MPI should have counted.
std::string uncounted_mpi_notice(const Run& run);

}  // namespace plumbline::report
