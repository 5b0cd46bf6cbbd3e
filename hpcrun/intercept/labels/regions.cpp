#include "hpcrun/intercept/labels/regions.hpp"

#include "hpcrun/intercept/stopwatch.hpp"
#include "hpcrun/runtime/stack_room.hpp"

namespace plumbline::run {
namespace {

using measurement::Visits;

void note_once(Thread& thread, std::atomic_flag& is_noted, const char* text) {
  with_room_on_stack(thread, [&] { notice::note_once(is_noted, text); });
}

// Null if they cannot be counted just now.
Visits* visits_of_innermost_region(Thread& thread) {
  const InProfiler entered(&thread);
  return entered && (thread.profile.is_open() || thread.ensure_profile())
             ? thread.profile.visits(thread.regions.innermost)
             : nullptr;
}

void begin_visit(Thread& thread) {
  Visits* visits = visits_of_innermost_region(thread);
  if (!visits) return;
  visits->count += !process.pauses.is_paused();
  // A task may begin a region that its thread is in already.
  if (visits->open == 0) {
    visits->since = stopwatch.read();
    visits->paused = process.pauses.total();
  }
  ++visits->open;
}

// A forked child ends regions that it never began.
void end_visit(Thread& thread) {
  Visits* visits = visits_of_innermost_region(thread);
  if (!visits || visits->open == 0 || --visits->open > 0) return;
  const uint64_t paused = process.pauses.total() - visits->paused;
  const uint64_t time = stopwatch.read() - visits->since;
  visits->time += time - std::min(time, paused);
}

}  // namespace

void begin_region(std::string_view name) {
  static std::atomic_flag is_noted;
  Thread* thread = Thread::current();
  if (!thread) return;
  const bool is_within_limits = thread->regions.begin(name);
  if (thread->regions.is_in_own()) begin_visit(*thread);
  if (is_within_limits) return;
  note_once(
      *thread, is_noted,
      "Some regions were nested too deeply, or had too many names, and count as the region around them.");
}

void end_region() {
  static std::atomic_flag is_noted;
  Thread* thread = Thread::current();
  if (!thread) return;
  if (thread->regions.is_in_own()) end_visit(*thread);
  if (thread->regions.end()) return;
  note_once(*thread, is_noted, "A region was ended when none was open. That end was ignored.");
}

}  // namespace plumbline::run
