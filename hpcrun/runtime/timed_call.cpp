#include "hpcrun/runtime/timed_call.hpp"

#include <utility>

#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/sample.hpp"

namespace plumbline::run::timed_call {
namespace {

size_t slot_of(CallMetric metric) { return metric == CallMetric::kMpiTime ? 0 : 1; }

void publish_node(Thread& thread, size_t slot, uint32_t node) {
  std::atomic_ref(thread.profile.accounts().open_calls[slot].node).store(node, std::memory_order_release);
}

void close_slot(Thread& thread, size_t slot) {
  if (std::exchange(thread.state.timed_calls[slot].caller.sp, 0) == 0) return;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  publish_node(thread, slot, 0);
}

}  // namespace

void begin(Thread& thread, const Cursor& caller, uint32_t label, const Context& context, CallMetric metric) {
  if (!thread.state.has_profile) return;
  const size_t slot = slot_of(metric);
  measurement::OpenCall& record = thread.profile.accounts().open_calls[slot];
  record.metric = process.metric_of(metric);
  record.since = coarse_now();
  publish_node(thread, slot, context.node);
  thread.state.timed_calls[slot] = {caller, label};
}

void end(Thread& thread, CallMetric metric) { close_slot(thread, slot_of(metric)); }

void check(Thread& thread, const Cursor& innermost) {
  for (size_t slot = 0; slot < measurement::kOpenCalls; ++slot) {
    const auto& [caller, label] = thread.state.timed_calls[slot];
    if (caller.sp == 0) continue;
    if (innermost.sp == 0 || !is_within_call(thread, innermost, caller)) {
      close_slot(thread, slot);
    } else if (thread.profile.accounts().open_calls[slot].node == 0) {
      publish_node(thread, slot, locate_call(thread, caller, label).node);
    }
  }
}

}  // namespace plumbline::run::timed_call
