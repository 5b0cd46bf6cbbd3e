#include "hpcrun/runtime/services.hpp"

#include "hpcrun/runtime/known_paths.hpp"
#include "hpcrun/runtime/path_rewriters.hpp"
#include "hpcrun/runtime/sample.hpp"
#include "hpcrun/runtime/timed_calls.hpp"

namespace plumbline::run {
namespace {

NodeRef locate_quickly(Thread& thread, const Cursor& caller, LabelId label) {
  if (!thread.known_paths) thread.known_paths = static_cast<KnownPaths*>(map_pages(sizeof(KnownPaths)));
  // Deferred samples are charged by the slow way.
  if (!thread.known_paths || thread.samples.has_deferred.load(std::memory_order_relaxed) ||
      !may_cache_path(thread, caller))
    return locate_call(thread, caller, label);

  const KnownPaths::Key key{caller.pc, caller.sp, thread.start_time, label, thread.regions.innermost};
  if (const NodeRef* known = thread.known_paths->find(key, caller.fp)) return *known;
  const NodeRef node = locate_call(thread, caller, label);
  if (node && thread.known_paths->is_worth_remembering(key))
    with_room_on_stack(thread, [&] { thread.known_paths->remember(key, caller, thread.stack, node); });
  return node;
}

}  // namespace

constinit thread_local MpiActivity plumbline_mpi_activity;

constinit const Services plumbline_services = {
    .is_counting = [] { return process.is_counting(); },
    .label = [](const char* name, ContextRole role) { return process.dictionary.label(name, role); },
    .known_label = [](const char* name,
                      ContextRole role) { return process.dictionary.known_label(name, role); },
    .note =
        [](const char* text) {
          if (process.is_measured()) notice::note(text);
        },
    .exchange_open_call = Thread::exchange_open_call,
    .locate =
        [](const Cursor& caller, LabelId label) {
          const InProfiler thread;
          return thread ? locate_quickly(*thread, caller, label) : NodeRef{};
        },
    .locate_tail_call =
        [](const Cursor& caller, uintptr_t site, LabelId label) {
          const InProfiler thread;
          NodeRef node = thread ? locate_quickly(*thread, caller, kNoLabel) : NodeRef{};
          if (!node) return node;
          with_room_on_stack(*thread, [&] {
            CheckedMemory memory;
            const Frame frame = frame_at(site, loadmap::find(site, memory));
            if (!is_own(frame)) node = thread->profile.insert(node, frame);
            node = thread->profile.insert(node, Frame::label(label));
          });
          return node;
        },
    .classify =
        [](const NodeRef& call, const Frame& kind) {
          const InProfiler thread;
          return thread && call ? thread->profile.insert(call, kind) : NodeRef{};
        },
    .charge =
        [](const NodeRef& node, MetricId metric, uint64_t amount) {
          if (metric == kNoMetric) return SharedCost();
          return change_profile([&](Profile& profile) { return profile.charge(node, metric, amount); });
        },
    .begin_timed_call = begin_timed_call,
    .end_timed_call = end_timed_call,
    .begin_wait =
        [](const Cursor& caller, LabelId label) {
          // A child of vfork has its parent's memory, but not its timers.
          if (const InProfiler thread; thread && process.is_measured_and_ours())
            begin_wait(*thread, caller, label);
        },
    .end_wait =
        [] {
          if (const InProfiler thread; thread) end_wait(*thread);
        },
    .note_heap =
        [](uint64_t bytes) {
          if (process.is_measured()) process.note_heap(bytes);
        },
    .set_other_unwinder = [](OtherUnwinder unwinder) { process.other_unwinder = unwinder; },
    .find_mapping = loadmap::find,
};

}  // namespace plumbline::run
