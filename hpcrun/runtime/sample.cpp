#include "hpcrun/runtime/sample.hpp"

#include <utility>

#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/crash.hpp"
#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/timed_call.hpp"

namespace plumbline::run {
namespace {

// What a killed process leaves is as old as these allow.
constexpr uint32_t kSignalsBetweenUpdates = 32;
constexpr uint32_t kSignalsBetweenRefreshes = 16 * kSignalsBetweenUpdates;

// After a costly walk, samples reuse its path for a while. If one were always waiting when the last is done,
// the program would never run again.
void rest_after_walk(Thread& thread, uint64_t start_time) {
  constexpr size_t kManyFrames = 8000;
  constexpr uint64_t kRestPerFrame = 100;  // About ten times its cost.
  constexpr uint64_t kSlow = 20'000;
  const uint64_t end_time = now();
  // Losing the core makes a walk slow too, but seldom two in a row.
  const uint64_t last = std::exchange(thread.state.walk_time, end_time - start_time);
  const uint64_t usual = std::min(last, thread.state.walk_time);
  const uint64_t frames = thread.backtrace.effort;
  thread.state.resting_until =
      end_time + std::max(usual > kSlow ? usual : 0, frames > kManyFrames ? frames * kRestPerFrame : 0);
}

void trace(Thread& thread, const Context& context, const Weight& weight, uint64_t time) {
  // Samples that a hold kept back are put where they would have been.
  const uint64_t spacing = weight.amount / weight.samples;
  for (uint32_t left = weight.samples; left-- > 0;) {
    const uint64_t when = std::max(time - left * spacing, thread.profile.thread().last_time);
    if (!thread.profile.trace(when, context)) return notice::no_room();
  }
}

void drop(Thread& thread, uint32_t metric, uint64_t amount) {
  notice::drop_sample();
  if (!thread.state.has_profile) return;
  measurement::Ledger& ledger = thread.profile.accounts().ledger;
  if (metric == process.cpu_time_metric) ledger.dropped_cpu_time += amount;
  if (metric == process.real_time_metric) ledger.dropped_real_time += amount;
}

void record(Thread& thread, const Context& context, uint32_t metric, const Weight& weight, uint64_t time) {
  if (!thread.profile.charge(context, metric, weight.amount, weight.samples))
    return drop(thread, metric, weight.amount);
  if (weight.is_scaled) process.mark_as_scaled(metric);
  if (metric == process.traced_metric && weight.samples > 0) trace(thread, context, weight, time);
  thread.profile.thread().last_time = time;
  if (!process.file.save_if_due(time)) notice::no_room();
}

void record_unplaced(Thread& thread, uint32_t metric, const Weight& weight) {
  const Frame path[] = {Frame::label(dictionary.label(measurement::kUnsampledLabel)),
                        Frame::entry(thread.state.entry)};
  const Context context = thread.ensure_profile() ? thread.profile.insert(path) : Context{};
  record(thread, context, metric, {weight.unplaced, weight.is_scaled, 0}, now());
}

// False if the weight is to be left out.
bool is_wanted(Thread& thread, uint32_t metric, const Weight& weight) {
  if (weight.loss != Weight::Loss::kNone) notice::source_fell_short(metric, weight.loss);
  if (!process.pauses.is_paused()) return true;
  if (metric == process.cpu_time_metric) thread.state.ledger.leave_out(weight.amount + weight.unplaced);
  return false;
}

// Samples that came while the thread was inside the profiler go to the next context that it finds, which
// is nearly always the call that took it there.
void pay_what_is_owed(Thread& thread, const Context& context) {
  thread.state.is_owed = false;
  for (uint32_t metric = 1; metric <= process.settings.event_count; ++metric) {
    if (const uint64_t amount = thread.state.owed[metric - 1].exchange(0))
      record(thread, context, metric, {amount}, now());
    if (const uint64_t amount = thread.state.unplaced[metric - 1].exchange(0))
      record_unplaced(thread, metric, {.unplaced = amount});
  }
}

void take_sample(Thread& thread, const ucontext_t& interrupted, uint32_t metric, const Weight& weight) {
  Thread::State& state = thread.state;
  const Inside inside(&thread);
  if (!inside) {
    state.owed[metric - 1] += weight.amount;
    state.unplaced[metric - 1] += weight.unplaced;
    state.is_owed = true;
    return;
  }
  if (weight.unplaced != 0) record_unplaced(thread, metric, weight);
  if (weight.amount == 0) return;
  const uint64_t time = now();
  if (time >= state.resting_until) {
    state.last_context = locate(thread, path_of_interruption(thread, interrupted));
    rest_after_walk(thread, time);
    if (state.fault.signal != 0) crash::check_for_recovery(thread, interrupted);
    timed_call::check(thread, Cursor::from(interrupted));
  }
  record(thread, state.last_context, metric, weight, time);
}

// A handler of the program's can jump out of one of our wrappers, which then never ends what it began.
void end_what_was_left(Thread& thread, const ucontext_t& interrupted) {
  Thread::State& state = thread.state;
  const uintptr_t sp = arch::saved_register(interrupted, arch::kSp);
  const uintptr_t entered_at = state.inside;
  if (state.stack.contains(entered_at) && state.stack.contains(sp) && sp > entered_at + arch::kRedZone)
    state.inside = 0;

  if (state.wait.caller.sp == 0) return;
  if (const Inside inside(&thread);
      inside && !is_within_call(thread, Cursor::from(interrupted), state.wait.caller))
    end_wait(thread);
}

void let_clock_slow_down(Thread& thread) {
  const uint32_t metric = process.cpu_time_metric;
  Source* source = metric != 0 && thread.state.has_profile ? thread.sources()[metric - 1] : nullptr;
  if (const uint64_t period = source ? source->slow_down(thread.profile.total(metric).samples) : 0)
    process.note_period(metric, period);
}

[[gnu::noinline]] void ask_sources(Thread& thread, const siginfo_t& info, const ucontext_t& context) {
  end_what_was_left(thread, context);
  uint32_t metric = 0;
  for (Source* source : thread.sources()) {
    ++metric;
    const Weight weight = source ? source->on_signal(info, context) : Weight{};
    if (is_wanted(thread, metric, weight) && weight.amount + weight.unplaced != 0)
      take_sample(thread, context, metric, weight);
  }
  const uint32_t count = thread.state.signal_count++;
  if (count % kSignalsBetweenUpdates == 0) {
    thread.state.ledger.update();
    let_clock_slow_down(thread);
  }
  if (count % kSignalsBetweenRefreshes == 0) process.refresh_header();
}

}  // namespace

void on_sample_signal(const siginfo_t& info, ucontext_t& context) {
  // A program that goes round our sigaltstack gets its own stack for our signal too.
  if (Thread* thread = Thread::interrupted(context))
    with_room_on_stack(*thread, [&] { ask_sources(*thread, info, context); });
}

Context locate(Thread& thread, CallPath path) {
  if (!thread.ensure_profile()) return {};
  Context context = thread.profile.insert(path);
  if (thread.state.region != 0) context = thread.profile.insert(context, Frame::region(thread.state.region));
  if (thread.state.is_owed.load(std::memory_order_relaxed)) pay_what_is_owed(thread, context);
  return context;
}

Context locate_call(Thread& thread, const Cursor& caller, uint32_t label) {
  Context context{};
  with_room_on_stack(thread, [&] { context = locate(thread, path_of_call(thread, caller, label)); });
  return context;
}

void begin_wait(Thread& thread, const Cursor& caller, uint32_t label) {
  // A handler that interrupts a blocking call may block in its turn.
  end_wait(thread);
  for (Source* source : thread.sources()) {
    if (source) source->hold();
  }
  const Context context = process.pauses.is_paused() ? Context{} : locate_call(thread, caller, label);
  thread.state.wait = {caller, context};

  // If the call never returns, the file says where the rest of the time went.
  for (uint32_t metric = 1; context && metric <= process.settings.event_count; ++metric) {
    const Source* source = thread.sources()[metric - 1];
    if (!source || source->charged_until() == 0) continue;
    measurement::Thread& record = thread.profile.thread();
    record.waiting_since = std::max(source->charged_until(), record.start_time);
    record.waiting_metric = metric;
    std::atomic_ref(record.waiting_node).store(context.node, std::memory_order_release);
  }
}

void end_wait(Thread& thread) {
  const Thread::Wait wait = std::exchange(thread.state.wait, {});
  if (wait.caller.sp == 0) return;
  if (wait.context) thread.profile.thread().waiting_node = 0;
  uint32_t metric = 0;
  for (Source* source : thread.sources()) {
    ++metric;
    const Weight weight = source ? source->release() : Weight{};
    if (weight.loss != Weight::Loss::kNone)
      with_room_on_stack(thread, [&] { notice::source_fell_short(metric, weight.loss); });
    if (weight.amount == 0 || !wait.context) continue;
    with_room_on_stack(thread, [&] { record(thread, wait.context, metric, weight, now()); });
  }
}

void settle_costs(Thread& thread, const Cursor& innermost) {
  const SignalsBlocked blocked;
  end_wait(thread);
  with_room_on_stack(thread, [&] {
    timed_call::check(thread, innermost);
    uint32_t metric = 0;
    for (Source* source : thread.sources()) {
      ++metric;
      Weight weight = source ? source->take_unsampled() : Weight{};
      weight.unplaced += std::exchange(weight.amount, 0);
      if (is_wanted(thread, metric, weight) && weight.unplaced != 0) record_unplaced(thread, metric, weight);
    }
  });
}

}  // namespace plumbline::run
