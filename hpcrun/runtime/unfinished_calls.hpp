// Calls that are charged when they return. In case one never does, a snapshot in the file says where and
// since when it is open.
#pragma once

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/store/profile.hpp"

namespace plumbline::run {

struct Thread;

struct UnfinishedCalls {
  struct Call {
    Cursor caller;  // Its stack pointer is 0 if there is no call.
    LabelId label{};
    MetricId metric{};
  };

  Call timed[4];  // One for each of MPI, I/O, locks and GPUs, since one such call can make another.
  Call wait;
  NodeRef wait_node{};
  uint64_t paused_before_wait = 0;
};

// These need the thread to be InProfiler. timed_calls.hpp begins and ends the calls that are timed.

// Finds the missing nodes, and ends the calls that the program has jumped out of. The thread is at
// `innermost`; if that is null, it is in no call.
void check_timed_calls(Thread& thread, const Cursor& innermost);

// Around a call that a signal would cut short. No sample comes in between, and the call gets their weight.
void begin_wait(Thread& thread, const Cursor& caller, LabelId label);
void end_wait(Thread& thread);

}  // namespace plumbline::run
