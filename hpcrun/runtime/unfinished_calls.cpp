#include "hpcrun/runtime/unfinished_calls.hpp"

#include <utility>

#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/sample.hpp"
#include "hpcrun/runtime/timed_calls.hpp"

namespace plumbline::run {
namespace {

using Call = UnfinishedCalls::Call;

// Takes whole samples off a wait's weight, for the time that measuring was paused meanwhile.
Weight without(Weight weight, uint64_t paused) {
  if (paused == 0 || weight.amount < weight.samples || weight.samples == 0) return weight;
  const uint64_t each = weight.amount / weight.samples;
  weight.samples -= std::min<uint64_t>((paused + each / 2) / each, weight.samples);
  weight.amount = weight.samples * each;
  return weight;
}

}  // namespace

void check_timed_calls(Thread& thread, const Cursor& innermost) {
  for (Call& call : thread.unfinished.timed) {
    if (call.caller.sp == 0) continue;
    if (innermost.sp == 0 || !is_within_call(thread, innermost, call.caller)) {
      close_call(thread, call);
    } else if (Snapshot& snapshot = thread.profile.open_call(call.metric); snapshot.node == kNoNode) {
      std::atomic_ref(snapshot.node)
          .store(locate_call(thread, call.caller, call.label).id, std::memory_order_release);
    }
  }
}

void begin_wait(Thread& thread, const Cursor& caller, LabelId label) {
  // A handler that interrupts a blocking call may block too.
  end_wait(thread);
  thread.for_each_source([](Source& source, MetricId) { source.hold(); });
  // The stretch that is to be measured may begin during the call.
  const bool is_paused = process.pauses.is_paused();
  const NodeRef node =
      is_paused && !process.pauses.is_limited() ? NodeRef{} : locate_call(thread, caller, label);
  thread.unfinished.paused_before_wait = process.pauses.total();
  thread.unfinished.wait = {caller};
  thread.unfinished.wait_node = node;
  thread.for_each_source([&](const Source& source, MetricId metric) {
    if (!node || is_paused || source.charged_until() == 0) return;
    thread.unfinished.wait.metric = metric;
    replace(thread.profile.open_call(metric),
            {Snapshot::Reason::kOpenCall, node.id, source.charged_until(), metric});
  });
}

void end_wait(Thread& thread) {
  if (thread.unfinished.wait.caller.sp == 0) return;
  close_call(thread, thread.unfinished.wait);
  const NodeRef node = thread.unfinished.wait_node;
  const uint64_t paused = process.pauses.total() - thread.unfinished.paused_before_wait;
  thread.for_each_source([&](Source& source, MetricId metric) {
    const Weight weight = without(source.release(), paused);
    if (weight.loss != Weight::Loss::kNone)
      with_room_on_stack(thread, [&] { notice::source_fell_short(metric, weight.loss); });
    if (weight.amount != 0 && node)
      with_room_on_stack(thread,
                         [&] { record(thread, node, metric, weight, process.pauses.within_limits(now())); });
  });
}

}  // namespace plumbline::run
