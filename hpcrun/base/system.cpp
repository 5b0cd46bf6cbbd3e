#include "hpcrun/base/system.hpp"

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

namespace plumbline::run {
namespace {

int (*libc_clock_gettime)(clockid_t, timespec*) = nullptr;

uint64_t read_quickly(clockid_t clock) {
  if (!libc_clock_gettime) return read_clock(clock);
  timespec time{};
  libc_clock_gettime(clock, &time);
  return nanoseconds(time);
}

}  // namespace

void use_fast_clock() {
  // Asking by version passes over interposers such as libfaketime, which take locks.
  libc_clock_gettime =
      reinterpret_cast<decltype(libc_clock_gettime)>(dlvsym(RTLD_DEFAULT, "clock_gettime", "GLIBC_2.17"));
}

uint64_t now() { return read_quickly(CLOCK_MONOTONIC); }

uint64_t coarse_now() { return read_quickly(CLOCK_MONOTONIC_COARSE); }

uint64_t tick_length() {
  timespec resolution{};
  sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
  return nanoseconds(resolution);
}

uint64_t resource_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, resource, nullptr, &limit);
  return limit.rlim_cur;
}

bool is_regular_file(int descriptor) {
  struct stat status {};
  return sys(SYS_fstat, descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

SignalMask change_signal_mask(int how, SignalMask mask) {
  SignalMask before = 0;
  sys(SYS_rt_sigprocmask, how, &mask, &before, sizeof mask);
  return before;
}

void discard_pending(SignalMask signals) {
  const timespec no_wait{};
  while (sys(SYS_rt_sigtimedwait, &signals, nullptr, &no_wait, sizeof signals) > 0) continue;
}

SignalsBlocked::SignalsBlocked() : before_(change_signal_mask(SIG_BLOCK, kAllSignals)) {}

SignalsBlocked::~SignalsBlocked() { change_signal_mask(SIG_SETMASK, before_); }

}  // namespace plumbline::run
