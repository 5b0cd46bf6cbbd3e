// What prof.h calls, and the same under the names of Caliper and HPCToolkit.
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/stack_room.hpp"

using namespace plumbline::run;
using plumbline::measurement::Visits;

namespace {

constexpr size_t kLongestRegionName = 1024;

void note_once(Thread& thread, std::atomic_flag& is_noted, const char* text) {
  with_room_on_stack(thread, [&] { notice::note_once(is_noted, text); });
}

// Null if they cannot be counted just now.
Visits* visits_of_innermost_region(Thread& thread) {
  const InProfiler entered(&thread);
  return entered && thread.ensure_profile() ? thread.profile.visits(thread.regions.innermost) : nullptr;
}

void begin_visit(Thread& thread) {
  Visits* visits = visits_of_innermost_region(thread);
  if (!visits) return;
  visits->count += !process.pauses.is_paused();
  // A task may begin a region that its thread is in already.
  if (visits->open == 0) {
    visits->since = now();
    visits->paused = process.pauses.total();
  }
  ++visits->open;
}

// A forked child ends regions that it never began.
void end_visit(Thread& thread) {
  Visits* visits = visits_of_innermost_region(thread);
  if (!visits || visits->open == 0 || --visits->open > 0) return;
  const uint64_t paused = process.pauses.total() - visits->paused;
  const uint64_t time = now() - visits->since;
  visits->time += time - std::min(time, paused);
}

void begin_region(const char* name) {
  static std::atomic_flag is_noted;
  Thread* thread = Thread::current();
  if (!name) name = "(null)";
  if (!thread) return;
  const bool is_within_limits = thread->regions.begin({name, strnlen(name, kLongestRegionName)});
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

// The other tool still gets its calls, even if its library was loaded privately.
void forward(std::atomic<void (*)(const char*)>& known, const char* function, const char* name) {
  if (!known) {
    const auto found = reinterpret_cast<void (*)(const char*)>(find_anywhere(function));
    known = found ? found : +[](const char*) {};
  }
  known.load()(name);
}

}  // namespace

PLUMBLINE_EXPORT void plumbline_start() { process.pauses.set_paused(false); }
PLUMBLINE_EXPORT void plumbline_stop() { process.pauses.set_paused(true); }
PLUMBLINE_EXPORT void plumbline_region_begin(const char* name) { begin_region(name); }
PLUMBLINE_EXPORT void plumbline_region_end() { end_region(); }

PLUMBLINE_EXPORT void cali_begin_region(const char* name) {
  static std::atomic<void (*)(const char*)> next;
  forward(next, __func__, name);
  begin_region(name);
}

PLUMBLINE_EXPORT void cali_end_region(const char* name) {
  static std::atomic<void (*)(const char*)> next;
  end_region();
  forward(next, __func__, name);
}

// HPCToolkit's own library does nothing without hpcrun. Its Fortran names end in underscores.
#define PLUMBLINE_HPCTOOLKIT_CALLS(suffix)                                         \
  PLUMBLINE_EXPORT void hpctoolkit_sampling_start##suffix() { plumbline_start(); } \
  PLUMBLINE_EXPORT void hpctoolkit_sampling_stop##suffix() { plumbline_stop(); }   \
  PLUMBLINE_EXPORT int hpctoolkit_sampling_is_active##suffix() { return process.is_counting(); }

PLUMBLINE_HPCTOOLKIT_CALLS()
PLUMBLINE_HPCTOOLKIT_CALLS(_)
PLUMBLINE_HPCTOOLKIT_CALLS(__)
