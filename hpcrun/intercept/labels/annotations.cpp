// What prof.h calls, and the same under the names of Caliper and HPCToolkit.
#include "hpcrun/intercept/labels/regions.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/process.hpp"

using namespace plumbline::run;

namespace {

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
