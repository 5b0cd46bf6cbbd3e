#include "hpcrun/runtime/services.hpp"

#include <bit>
#include <utility>

#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/known_paths.hpp"
#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/sample.hpp"
#include "hpcrun/runtime/timed_call.hpp"

namespace plumbline::run {
namespace {

// Makes a change to the calling thread's profile, and reports it if there was no room.
template <typename Change>
auto change_profile(const Change& change) {
  const Inside thread;
  decltype(change(thread->profile)) result{};
  if (!thread) return result;
  if (thread->ensure_profile()) result = change(thread->profile);
  if (!result) with_room_on_stack(*thread, notice::drop_sample);
  return result;
}

// Not where the path depends on an OpenMP region or an open call further out, or samples wait for a context.
bool path_follows_from_stack(const Thread::State& state, const Cursor& caller) {
  return state.work.address == 0 && state.call.address < caller.sp &&
         !state.is_owed.load(std::memory_order_relaxed);
}

Context locate_quickly(Thread& thread, const Cursor& caller, uint32_t label) {
  const Thread::State& state = thread.state;
  if (!thread.known_paths) thread.known_paths = static_cast<KnownPaths*>(map_pages(sizeof(KnownPaths)));
  if (!thread.known_paths || !path_follows_from_stack(state, caller))
    return locate_call(thread, caller, label);

  const KnownPaths::Key key{caller.pc, caller.sp, state.start_time, label, state.region};
  if (const Context* known = thread.known_paths->find(key, caller.fp)) return *known;
  const Context context = locate_call(thread, caller, label);
  if (context && thread.known_paths->is_worth_remembering(key))
    with_room_on_stack(thread, [&] { thread.known_paths->remember(key, caller, state.stack, context); });
  return context;
}

}  // namespace

constinit thread_local MpiActivity plumbline_mpi_activity;

constinit const Services plumbline_services = {
    .counted_calls = []() -> uint8_t {
      return process.is_measured() && !process.pauses.is_paused() ? process.settings.calls : 0;
    },
    .requested_calls = []() -> uint8_t { return process.is_measured() ? process.settings.calls : 0; },
    .is_tracing = [] { return process.settings.traces; },
    .label = [](const char* name) { return dictionary.label(name); },
    .note =
        [](const char* text) {
          if (process.is_measured()) notice::note(text);
        },
    .exchange_open_call =
        [](OpenCall call) {
          Thread* thread = Thread::current();
          return thread ? std::exchange(thread->state.call, call) : OpenCall{};
        },
    .locate =
        [](const Cursor& caller, uint32_t label) {
          const Inside thread;
          return thread ? locate_quickly(*thread, caller, label) : Context{};
        },
    .size_class =
        [](const Context& call, uint64_t bytes) {
          const Inside thread;
          return thread && call ? thread->profile.insert(call, Frame::size_class(std::bit_width(bytes)))
                                : Context{};
        },
    .charge = [](const Context& context, CallMetric metric, uint64_t amount) -> measurement::Cost* {
      const uint32_t id = process.metric_of(metric);
      if (id == 0) return nullptr;
      const bool is_shared = metric == CallMetric::kBytesLeaked;
      return change_profile(
          [&](Profile& profile) { return profile.charge(context, id, amount, 1, is_shared); });
    },
    .begin_timed_call =
        [](const Cursor& caller, uint32_t label, const Context& context, CallMetric metric) {
          if (const Inside thread; thread) timed_call::begin(*thread, caller, label, context, metric);
        },
    .end_timed_call =
        [](CallMetric metric) {
          if (Thread* thread = Thread::current()) timed_call::end(*thread, metric);
        },
    .count_message =
        [](uint32_t peer, uint64_t bytes) {
          change_profile([&](Profile& profile) { return profile.count_message(peer, bytes); });
        },
    .log_call =
        [](const Context& context, uint64_t start_time, uint64_t end_time) {
          if (context)
            change_profile([&](Profile& profile) {
              return profile.log(measurement::Call{start_time, end_time, context.node});
            });
        },
    .log_message =
        [](const measurement::Message& message) {
          change_profile([&](Profile& profile) { return profile.log(message); });
        },
    .mpi_is_ready =
        [] {
          if (!process.is_measured()) return;
          process.header().mpi_ready_time = now();
          std::atomic_ref(process.header().flags) |= measurement::kHasMpi;
        },
    .raise_peak_heap =
        [](uint64_t bytes) {
          if (!process.is_measured()) return;
          std::atomic_ref peak(process.header().peak_heap_bytes);
          for (uint64_t known = peak; known < bytes && !peak.compare_exchange_weak(known, bytes);) continue;
        },
    .begin_wait =
        [](const Cursor& caller, uint32_t label) {
          // A child of vfork has its parent's memory, but not its timers.
          if (const Inside thread; thread && process.is_measured_and_ours())
            begin_wait(*thread, caller, label);
        },
    .end_wait =
        [] {
          if (const Inside thread; thread) end_wait(*thread);
        },
    .set_other_unwinder = [](OtherUnwinder unwinder) { process.other_unwinder = unwinder; },
    .find_mapping = loadmap::find,
};

}  // namespace plumbline::run
