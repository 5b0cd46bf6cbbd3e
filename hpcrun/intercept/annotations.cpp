// What prof.h calls, and the same under the names of Caliper and HPCToolkit.
#include "hpcrun/intercept/lookup.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/notice.hpp"

using namespace plumbline::run;

namespace {

constexpr size_t kLongestRegionName = 1024;
constexpr uint32_t kDeepestRegion = 256;

std::string_view region_name(const char* name) {
  return name ? std::string_view(name, strnlen(name, kLongestRegionName)) : "(null)";
}

void begin_region(const char* name) {
  Thread* thread = Thread::current();
  if (!thread) return;
  Thread::State& state = thread->state;
  const bool has_room = state.unnamed_regions == 0 && state.region_depth < kDeepestRegion;
  if (const uint32_t region = has_room ? dictionary.region(state.region, region_name(name)) : 0) {
    state.region = region;
    ++state.region_depth;
  } else if (state.unnamed_regions++ == 0) {
    with_room_on_stack(*thread, notice::too_many_regions);
  }
}

void end_region() {
  Thread* thread = Thread::current();
  if (!thread) return;
  Thread::State& state = thread->state;
  if (state.unnamed_regions > 0) {
    --state.unnamed_regions;
  } else if (state.region_depth > 0) {
    state.region = dictionary.enclosing_region(state.region);
    --state.region_depth;
  } else {
    with_room_on_stack(*thread, notice::stray_region_end);
  }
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
  PLUMBLINE_EXPORT int hpctoolkit_sampling_is_active##suffix() {                   \
    return process.is_measured() && !process.pauses.is_paused();                   \
  }

PLUMBLINE_HPCTOOLKIT_CALLS()
PLUMBLINE_HPCTOOLKIT_CALLS(_)
PLUMBLINE_HPCTOOLKIT_CALLS(__)
