// The selected processes. One that went through exec is one process here.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct Process {
  std::optional<uint32_t> pid;  // HPCToolkit's databases have only ranks.
  std::optional<uint32_t> rank;
  std::string_view host;
  std::string_view command;  // Of its last image.
  bool is_forked = false;    // A copy of its parent, which never called exec.
  ProfileIds profiles;
  std::optional<double> start;  // In seconds since the run began.
  std::optional<double> end;
  std::optional<double> peak_resident_bytes;
};

// By rank, and then in the order of their starts.
std::vector<Process> list_processes(const Run& run);

}  // namespace plumbline::report
