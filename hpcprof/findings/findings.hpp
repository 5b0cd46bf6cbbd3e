// What is wrong with a run, and what to try. docs/reports.md explains how each kind is worked out.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct Finding {
  enum class Kind { kImbalance, kSerial, kMpi, kIo, kHotLoop };

  Kind kind = Kind::kHotLoop;
  NodeId node = kRoot;
  double seconds = 0;  // Of wall time.
  std::string observation;
  std::string advice;
  Place place;
  std::vector<std::string> path;

  std::string_view kind_name() const;
  std::string text() const { return observation + " " + advice; }
};

struct Findings {
  std::vector<Finding> list;  // By falling seconds, with hot loops after the rest.
  std::string limitation;     // Why something could not be judged, in whole sentences; or empty.
};

Findings find_problems(const Run& run);

// All that is absent from a run or weakens its numbers, as sentences.
std::vector<std::string> notices(const Run& run);
// One of those. Empty unless samples show time in MPI that -e MPI should have counted.
std::string uncounted_mpi_notice(const Run& run);

}  // namespace plumbline::report
