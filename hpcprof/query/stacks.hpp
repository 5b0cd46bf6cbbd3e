// Where each thread is, or last was, and for how long.
#pragma once

#include "hpcprof/query/stack_frames.hpp"

namespace plumbline::report {

struct LastPlace {
  enum class State {
    kRunning,
    kInMpi,
    kAsleep,
    kPolling,  // Asleep, but it has woken and come back.
    kEnded,    // Its process came to its own end.
    kUnknown,
  };

  ProfileId profile{};
  State state = State::kUnknown;
  // Within MPI or a wait, this is the outermost such call.
  ContextIndex context = database::kRootContext;
  NodeId loop = kRoot;  // For one that runs, the user's loop that it has stayed in, if there is one.
  double seconds = 0;   // For which it has been there, at least.
  double age = 0;       // Of that knowledge: now if it may still run, or else at the end of the run.
  // For which it has certainly not gone on: it has neither woken nor, within MPI, begun another call.
  std::optional<double> stuck_seconds;
  std::optional<double> seconds_without_mpi;  // Since it last began such a call.
  double longest_stay = 0;                    // Of those that it came out of.
  uint32_t holder = 0;                        // The tid of the thread whose mutex it waits for.
};

// The threads that have one stack.
struct StackGroup {
  std::vector<StackFrame> frames;
  std::vector<LastPlace> threads;
  std::vector<int64_t> ranks;

  const LastPlace& first() const { return threads.front(); }
  double seconds() const;  // The least of its threads',
  double age() const;      // and the most.
  std::string_view state_name() const;
  std::string who(const Run& run) const;  // Such as "ranks 0-3", or "thread 2 (io)".
  std::string where() const;              // Such as "sem_wait, called from take at queue.c:12".
};

// Whether a process did not come to its own end, or has not yet.
bool is_unfinished(const database::ProcessRecord& process);
bool may_be_running(const database::ProcessRecord& process);

// The odd one out first. MPI's own threads, and those that ended before their process, are left out.
std::vector<StackGroup> group_stacks(const Run& run);

}  // namespace plumbline::report
