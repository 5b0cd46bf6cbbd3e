// The loadmap needs no word of a load. dlopen is left alone: it searches by who its caller is.
#include <cstring>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/openmp/runtimes.hpp"
#include "hpcrun/intercept/python.hpp"
#include "hpcrun/loadmap/loader.hpp"
#include "hpcrun/loadmap/loadmap.hpp"
#include "hpcrun/signals/sample_signal.hpp"

using namespace plumbline::run;

PLUMBLINE_NEXT(dlclose)
PLUMBLINE_NEXT(dlmopen)

PLUMBLINE_EXPORT int dlclose(void* library) noexcept {
  loadmap::begin_unload();
  const int result = real_dlclose()(library);
  loadmap::end_unload();
  if (result != 0) return result;
  openmp::forget_unloaded_libraries();
  python::forget_if_unloaded();
  return result;
}

PLUMBLINE_EXPORT void* dlmopen(Lmid_t space, const char* name, int flags) noexcept {
  loader::expect_namespaces();
  // It too searches by who its caller is, which the tail call preserves. A plain path needs no search.
  if (!name || !std::strchr(name, '/') || std::strchr(name, '$')) return real_dlmopen()(space, name, flags);
  void* library = real_dlmopen()(space, name, flags);
  // Before glibc 2.34, a namespace's own libpthread takes the signal as it starts.
  signals::reclaim_sample_signal();
  return library;
}
