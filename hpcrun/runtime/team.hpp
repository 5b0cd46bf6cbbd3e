// Where OpenMP work comes from. A thread's frames within a body go under the body's origin: the path that
// opened the parallel region, or created the task.
#pragma once

#include <atomic>

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/runtime/shared_path.hpp"
#include "hpcrun/unwind/backtrace.hpp"

namespace plumbline::run {

struct Team;
struct Thread;

// The body of a parallel region or of a task, while a thread runs it.
struct RunningBody {
  uintptr_t stack_address = 0;         // Within the frame of ours that called it; 0 if there is none.
  Team* team = nullptr;                // For a region,
  const SharedPath* origin = nullptr;  // or for a task.
};

// The team of a parallel region. Opening one takes no walk: the opener's stack stands still until the region
// ends, so the first thread to take a sample in it walks that stack. Teams are reused, and never freed.
struct alignas(64) Team {
  static constexpr size_t kMostNested = 8;
  static constexpr uintptr_t kClosed = 0;
  static constexpr uintptr_t not_walked(uint64_t serial) { return serial << 1 | 1; }

  std::atomic<uint64_t> serial;  // Counts the regions that have used this object.
  std::atomic<uintptr_t> state;  // One of the two above, or the address of its origin.
  Cursor opener;
  RunningBody enclosing;  // What the opener was running.
  LabelId label;          // The name of the runtime's entry point.
  measurement::Entry entry;
  uintptr_t python_state;
};

struct OpenMpState {
  bool is_waiting_worker() const { return last_team && body.stack_address == 0; }

  RunningBody body;
  size_t open_teams = 0;
  Team* last_team = nullptr;  // The latest in which the thread was a worker.
  uint64_t last_team_serial = 0;
};

// Null if there is no body, or its region has ended. It may overwrite the backtrace of `walker`, the caller's
// thread.
const SharedPath* origin_of(const RunningBody& body, Thread& walker);

}  // namespace plumbline::run
