#include "hpcrun/base/descriptor.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {
namespace {

// The kernel's table is as long as the highest descriptor, and fork copies it.
constexpr rlim_t kHighestStart = 32768;

// Under a lower limit, programs do come near to using every number.
constexpr rlim_t kAmpleLimit = 4096;

// The program's own soft limit while one thread has raised it, and otherwise 0.
std::atomic<rlim_t> true_limit;

rlimit current_limit() {
  rlimit limit{};
  sys(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &limit);
  return limit;
}

bool has_room_past(const rlimit& limit) { return limit.rlim_cur < std::min(limit.rlim_max, kHighestStart); }

long duplicate_from(int descriptor, rlim_t lowest) {
  return sys(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, lowest);
}

// Past the soft limit, a descriptor takes nothing from the program, and dup2 cannot hit it.
long duplicate_past_limit(int descriptor, const rlimit& limit) {
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (!has_room_past(limit) || sys(SYS_prlimit64, 0, RLIMIT_NOFILE, &raised, nullptr) != 0) return -EMFILE;
  const long moved = duplicate_from(descriptor, limit.rlim_cur);
  rlimit meanwhile = raised;
  sys(SYS_prlimit64, 0, RLIMIT_NOFILE, &limit, &meanwhile);
  // Another thread has just set a limit of its own.
  if (meanwhile.rlim_cur != raised.rlim_cur) sys(SYS_prlimit64, 0, RLIMIT_NOFILE, &meanwhile, nullptr);
  return moved;
}

// Otherwise we take the last numbers: at most half of them, or a 32nd if we can do without.
long duplicate_below_limit(int descriptor, rlim_t limit, Need need) {
  const rlim_t top = std::min(limit, kHighestStart);
  const rlim_t most = need == Need::kEssential ? top / 2 : top >= kAmpleLimit ? top / 32 : 0;
  long moved = -EMFILE;
  for (rlim_t room = 4; moved < 0 && room <= most; room *= 2) moved = duplicate_from(descriptor, top - room);
  return moved;
}

// One thread at a time may raise the limit. Each does so with its signals blocked, for three system calls.
bool lock_limit(rlimit& limit) {
  const timespec pause = to_timespec(kMillisecond / 20);
  for (const uint64_t give_up = now() + kSecond / 4; now() < give_up; sys(SYS_nanosleep, &pause, nullptr)) {
    rlim_t none = 0;
    if (!true_limit.compare_exchange_strong(none, RLIM_INFINITY)) continue;
    limit = current_limit();
    if (has_room_past(limit)) true_limit = std::max<rlim_t>(limit.rlim_cur, 1);
    return true;
  }
  return false;
}

}  // namespace

bool may_spare_descriptors() {
  const rlimit limit = current_limit();
  return true_limit != 0 || has_room_past(limit) || limit.rlim_cur >= kAmpleLimit;
}

int move_out_of_the_way(int descriptor, Need need) {
  const SignalsBlocked blocked;
  long moved = -EAGAIN;
  if (rlimit limit{}; lock_limit(limit)) {
    moved = duplicate_past_limit(descriptor, limit);
    if (moved < 0) moved = duplicate_below_limit(descriptor, limit.rlim_cur, need);
    true_limit = 0;
  }
  sys(SYS_close, descriptor);
  return static_cast<int>(moved);
}

void mend_descriptor_limit_in_child() {
  const rlim_t soft = true_limit.exchange(0);
  if (soft == 0 || soft == RLIM_INFINITY) return;
  const rlimit limit{soft, current_limit().rlim_max};
  sys(SYS_prlimit64, 0, RLIMIT_NOFILE, &limit, nullptr);
}

}  // namespace plumbline::run
