#pragma once

#include "hpcprof/query/stack_frames.hpp"

namespace plumbline::report {

// The threads that died of one signal, or called MPI_Abort with one error code, with the same stack.
struct Crash {
  using Frame = StackFrame;

  std::string signal;         // Such as "SIGSEGV", or "MPI_Abort".
  std::vector<Frame> frames;  // The innermost first. None if the stack is unknown.
  std::vector<int64_t> ranks;
  size_t threads = 0;
  uint64_t address = 0;               // That the first of them faulted at.
  bool is_bad_access = false;         // Only then is the address of interest.
  std::optional<int64_t> error_code;  // Of MPI_Abort.

  std::string headline() const;  // Such as "SIGSEGV on ranks 0-3".
};

// The commonest first.
std::vector<Crash> group_crashes(const Run& run);

}  // namespace plumbline::report
