// The path of one sample, from the signal to the file.
#pragma once

#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/stack_room.hpp"

namespace plumbline::run {

void on_sample_signal(const siginfo_t& info, ucontext_t& interrupted);

// Changes the calling thread's profile, and reports it if there was no room.
template <typename Change>
auto change_profile(const Change& change) {
  const InProfiler thread;
  decltype(change(thread->profile)) result{};
  if (!thread) return result;
  if (thread->profile.is_open() || thread->ensure_profile()) result = change(thread->profile);
  if (!result) with_room_on_stack(*thread, notice::drop_sample);
  return result;
}

// The rest need the thread to be InProfiler.

// The node of a wrapper's caller; false if there is no room. It is safe on a stack that is nearly full.
NodeRef locate_call(Thread& thread, const Cursor& caller, LabelId label);

void record(Thread& thread, const NodeRef& node, MetricId metric, const Weight& weight, uint64_t time);

// Charges all that is still open, as the thread or its process ends at `innermost`. Signals must be blocked.
void settle_costs(Thread& thread, const Cursor& innermost = {});

}  // namespace plumbline::run
