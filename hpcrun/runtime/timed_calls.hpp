// Around a call that its wrapper times. This is inline, since a message may wait for it.
#pragma once

#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run {

inline UnfinishedCalls::Call* timed_call_in(Thread& thread, MetricId time) {
  for (UnfinishedCalls::Call& call : thread.unfinished.timed) {
    if (call.metric == time || call.metric == kNoMetric) return &call;
  }
  return nullptr;
}

inline void close_call(Thread& thread, UnfinishedCalls::Call& call) {
  if (std::exchange(call.caller.sp, 0) == 0) return;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (call.metric != kNoMetric) replace(thread.profile.open_call(call.metric), {});
}

// If `node` is false, the first sample within the call finds one.
inline void begin_timed_call_at(uint64_t start, const Cursor& caller, LabelId label, const NodeRef& node,
                                MetricId time) {
  const InProfiler thread;
  auto* call =
      thread && thread->profile.is_open() && time != kNoMetric ? timed_call_in(*thread, time) : nullptr;
  if (!call) return;
  replace(thread->profile.open_call(time), {Snapshot::Reason::kOpenCall, node.id, start, time});
  *call = {caller, label, time};
}

inline void begin_timed_call(const Cursor& caller, LabelId label, const NodeRef& node, MetricId time) {
  begin_timed_call_at(coarse_now(), caller, label, node, time);
}

inline void end_timed_call(MetricId time) {
  Thread* thread = Thread::current();
  if (auto* call = thread ? timed_call_in(*thread, time) : nullptr) close_call(*thread, *call);
}

}  // namespace plumbline::run
