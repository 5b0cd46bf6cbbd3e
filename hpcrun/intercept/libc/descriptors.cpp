// A program may try every number to see which descriptors it has, as checks for leaks do. It must not find
// those of our perf events.
#include <cerrno>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/sources/perf_descriptor.hpp"

#define PLUMBLINE_HIDE_OURS(name, descriptor)                                              \
  PLUMBLINE_WRAP_ANY(name) {                                                               \
    if (!plumbline::run::PerfDescriptor::is_ours(static_cast<int>(descriptor))) [[likely]] \
      return real_##name()(a, b, c, d, e, f);                                              \
    errno = EBADF;                                                                         \
    return -1;                                                                             \
  }

PLUMBLINE_HIDE_OURS(fcntl, a)
PLUMBLINE_HIDE_OURS(fcntl64, a)
PLUMBLINE_HIDE_OURS(fstat, a)
PLUMBLINE_HIDE_OURS(fstat64, a)
// Before glibc 2.33, programs call these instead.
PLUMBLINE_HIDE_OURS(__fxstat, b)
PLUMBLINE_HIDE_OURS(__fxstat64, b)
