#include "hpcrun/runtime/sample.hpp"

#include <utility>

#include "hpcrun/python/interpreter.hpp"
#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/device_idleness.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run {
namespace {

// How stale the ledger and the header can be when a process is killed.
constexpr uint32_t kSignalsBetweenUpdates = 32;
constexpr uint32_t kSignalsBetweenRefreshes = 16 * kSignalsBetweenUpdates;
constexpr uint32_t kSignalsBetweenLooksAtCores = 16;

// If walks took longer than the period, the program would never run again. So after a costly walk, samples
// reuse its path for at least as long as it took.
void rest_after_walk(SampleState& state, uint64_t frames, uint64_t start_time) {
  constexpr size_t kManyFrames = 8000;
  constexpr uint64_t kRestPerFrame = 100;  // Nanoseconds, about ten times what a frame costs.
  constexpr uint64_t kSlow = kMillisecond / 50;
  const uint64_t end_time = now();
  // Losing the core makes a walk slow too, but seldom two in a row.
  const uint64_t last = std::exchange(state.walk_time, end_time - start_time);
  const uint64_t usual = std::min(last, state.walk_time);
  state.resting_until =
      end_time + std::max(usual > kSlow ? usual : 0, frames > kManyFrames ? frames * kRestPerFrame : 0);
}

void trace(Profile& profile, const NodeRef& node, const Weight& weight, uint64_t time) {
  if (!process.settings.traces) {
    if (process.metrics[process.metrics.traced()].record.is_time())
      profile.trace_thinly(time, node, weight.amount, weight.samples);
    return;
  }
  // One weight may stand for all the samples of a blocking call. They are spread evenly over it.
  const uint64_t spacing = weight.amount / weight.samples;
  for (uint32_t left = weight.samples; left-- > 0;) {
    const uint64_t when = std::max(time - left * spacing, profile.thread().last_time);
    if (!profile.trace(when, node)) return notice::no_room();
  }
}

void drop(Profile& profile, MetricId metric, uint64_t amount) {
  notice::drop_sample();
  if (!profile.is_open()) return;
  if (metric == process.cpu_time_metric) profile.thread().ledger.dropped_cpu_time += amount;
  if (metric == process.real_time_metric) profile.thread().ledger.dropped_real_time += amount;
}

void record_unplaced(Thread& thread, MetricId metric, const Weight& weight) {
  const Frame path[] = {labels::unsampled.frame(), Frame::entry(thread.entry)};
  NodeRef node = thread.ensure_profile() ? thread.profile.insert(path) : NodeRef{};
  if (node && weight.is_unplaced_system_time) node = thread.profile.insert(node, labels::system_time.frame());
  record(thread, node, metric,
         {.amount = weight.unplaced,
          .is_scaled = weight.is_scaled,
          .samples = 0,
          .is_system_time = weight.is_unplaced_system_time},
         now());
}

// Whether to record a weight: not during a pause. Tells the summary of any trouble that its source had.
bool accept(Thread& thread, MetricId metric, const Weight& weight) {
  if (weight.loss != Weight::Loss::kNone) notice::source_fell_short(metric, weight.loss);
  if (!process.pauses.is_paused()) return weight.amount + weight.unplaced != 0;
  if (metric == process.cpu_time_metric) thread.ledger.leave_out(weight.amount + weight.unplaced);
  return false;
}

// Samples that came while the thread was in the profiler go to the next node that it finds. That is nearly
// always the call that took it there.
void record_deferred(Thread& thread, const NodeRef& node) {
  thread.samples.has_deferred = false;
  thread.for_each_source([&](const Source&, MetricId metric) {
    auto& deferred = thread.samples.deferred[index_of(metric) - 1];
    if (const uint64_t amount = deferred.amount.exchange(0)) record(thread, node, metric, {amount}, now());
    if (const uint64_t amount = deferred.unplaced.exchange(0))
      record_unplaced(thread, metric, {.unplaced = amount});
  });
}

NodeRef locate(Thread& thread, CallPath path) {
  if (!thread.ensure_profile()) return {};
  NodeRef node = thread.profile.insert(path);
  if (const RegionId region = thread.regions.innermost; region != kNoRegion)
    node = thread.profile.insert(node, Frame::region(region));
  if (thread.samples.has_deferred.load(std::memory_order_relaxed)) record_deferred(thread, node);
  return node;
}

// While the holder of the GIL runs, every thread that waits for it loses as much time.
void blame_for_gil(Thread& thread, MetricId metric, const Weight& weight) {
  if (metric != process.metrics.traced() || !process.metrics[metric].record.is_time()) return;
  if (const uint32_t waiters = python::gil.waiting_for(python::thread_state()))
    thread.profile.charge(thread.samples.last_node, process.gil_blame_metric, weight.amount * waiters);
}

void note_whereabouts(Thread& thread, uint64_t time) {
  SampleState& state = thread.samples;
  measurement::Whereabouts* place = thread.profile.whereabouts();
  if (!place) return;
  if (std::exchange(state.mpi_calls_seen, state.mpi_calls) != state.mpi_calls) {
    if (place->still_since != 0)
      place->longest_stay = std::max(place->longest_stay, time - place->still_since);
    place->still_since = time;
  }
  place->node = state.last_node.id;
  place->seen = time;
}

void take_sample(Thread& thread, const ucontext_t& interrupted, MetricId metric, const Weight& weight) {
  SampleState& state = thread.samples;
  const InProfiler entered(&thread);
  if (!entered) {
    state.deferred[index_of(metric) - 1].amount += weight.amount;
    state.deferred[index_of(metric) - 1].unplaced += weight.unplaced;
    state.has_deferred = true;
    return;
  }
  if (weight.unplaced != 0) record_unplaced(thread, metric, weight);
  if (weight.amount == 0) return;
  const uint64_t time = now();
  if (time >= state.resting_until) {
    state.last_node = locate(thread, path_of_interruption(thread, interrupted));
    rest_after_walk(state, thread.backtrace.effort, time);
    if (thread.fault.signal != 0) crash::check_for_recovery(thread, interrupted);
    check_timed_calls(thread, Cursor::from(interrupted));
  }
  record(thread, state.last_node, metric, weight, time);
  if (state.last_node) note_whereabouts(thread, time);
  if (python::gil.waiters.load(std::memory_order_relaxed) != 0) [[unlikely]]
    blame_for_gil(thread, metric, weight);
}

// The program's signal handler can longjmp out of one of our wrappers. The thread would then seem to be in
// the profiler, or in a blocking call, for ever. The stack pointer shows that it has left.
void mend_after_jump(Thread& thread, const ucontext_t& interrupted) {
  const uintptr_t sp = arch::saved_register(interrupted, arch::kSp);
  const uintptr_t entered_at = thread.in_profiler_at;
  if (thread.stack.contains(entered_at) && thread.stack.contains(sp) && sp > entered_at + arch::kRedZone)
    thread.in_profiler_at = 0;

  const Cursor& waiter = thread.unfinished.wait.caller;
  if (waiter.sp == 0) return;
  if (const InProfiler entered(&thread);
      entered && !is_within_call(thread, Cursor::from(interrupted), waiter))
    end_wait(thread);
}

void note_cores(Profile& profile) {
  uint64_t allowed[128];
  unsigned core = 0;
  const long size = sys(SYS_sched_getaffinity, 0, sizeof allowed, allowed);
  if (size > 0 && sys(SYS_getcpu, &core) == 0) profile.note_cores({allowed, size / sizeof allowed[0]}, core);
}

void let_sources_slow_down(Thread& thread) {
  thread.for_each_source([&](Source& source, MetricId metric) {
    const uint64_t period = source.slow_down(thread.profile.total(metric).samples);
    if (uint64_t& longest = process.metrics.in_file(metric).period; period > longest) longest = period;
  });
}

[[gnu::noinline]] void ask_sources(Thread& thread, const siginfo_t& info, const ucontext_t& interrupted) {
  mend_after_jump(thread, interrupted);
  thread.for_each_source([&](Source& source, MetricId metric) {
    const Weight weight = source.on_signal(info, interrupted);
    if (accept(thread, metric, weight)) take_sample(thread, interrupted, metric, weight);
  });
  const uint32_t count = thread.samples.signal_count++;
  if (count % kSignalsBetweenUpdates == 0) {
    thread.ledger.update();
    thread.note_name();
    if (thread.profile.is_open()) let_sources_slow_down(thread);
  }
  if (count % kSignalsBetweenLooksAtCores == 0 && thread.profile.is_open()) note_cores(thread.profile);
  if (count % kSignalsBetweenRefreshes == 0) process.update_memory_use();
}

}  // namespace

void on_sample_signal(const siginfo_t& info, ucontext_t& interrupted) {
  // If the program has set an alternate stack by a raw system call, we are on that one, and it may be small.
  if (Thread* thread = Thread::interrupted(interrupted))
    with_room_on_stack(*thread, [&] { ask_sources(*thread, info, interrupted); });
}

NodeRef locate_call(Thread& thread, const Cursor& caller, LabelId label) {
  NodeRef node{};
  with_room_on_stack(thread, [&] { node = locate(thread, path_of_call(thread, caller, label)); });
  return node;
}

void record(Thread& thread, const NodeRef& node, MetricId metric, const Weight& weight, uint64_t time) {
  Profile& profile = thread.profile;
  if (!profile.charge(node, metric, weight.amount, weight.samples))
    return drop(profile, metric, weight.amount);
  if (weight.is_scaled) process.metrics.in_file(metric).flags |= measurement::kMultiplexed;
  if (weight.is_system_time && metric == process.cpu_time_metric && process.system_time_metric != kNoMetric)
    profile.charge(node, process.system_time_metric, weight.amount, weight.samples);
  if (metric == process.metrics.traced() && weight.samples > 0) trace(profile, node, weight, time);
  if (IdleSamples* samples = thread.samples.idle_samples) [[unlikely]] {
    if (metric == process.metrics.traced() && process.metrics[metric].record.is_time() && weight.samples > 0)
      samples->add(profile, node, time, weight.amount, weight.samples);
  }
  profile.thread().last_time = time;
  if (!process.file.save_if_due(time)) notice::no_room();
}

void settle_costs(Thread& thread, const Cursor& innermost) {
  end_wait(thread);
  with_room_on_stack(thread, [&] {
    check_timed_calls(thread, innermost);
    thread.for_each_source([&](Source& source, MetricId metric) {
      Weight weight = source.take_unsampled();
      weight.unplaced += std::exchange(weight.amount, 0);
      if (accept(thread, metric, weight)) record_unplaced(thread, metric, weight);
    });
    if (thread.samples.idle_samples && thread.profile.is_open())
      thread.samples.idle_samples->charge_settled(thread.profile, true);
  });
}

}  // namespace plumbline::run
