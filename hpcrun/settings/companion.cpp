#include "hpcrun/settings/companion.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <cerrno>

#include "hpcrun/base/memory.hpp"
#include "libcommon/support/hash.hpp"

// libc's own, where `clone` would be our wrapper.
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace plumbline::run {
namespace {

constexpr int kSocketType = SOCK_SEQPACKET | SOCK_CLOEXEC;

// A name in the abstract namespace, which leaves no file behind.
struct Address {
  explicit Address(uint64_t key) { Text<32>("plumbline-", Hex{key}).view().copy(name.sun_path + 1, 32); }

  sockaddr_un name{AF_UNIX};
};

bool can_read_soon(long descriptor, uint64_t patience) {
  pollfd question{static_cast<int>(descriptor), POLLIN};
  timespec limit = to_timespec(patience);
  long result = 0;
  while ((result = sys(SYS_ppoll, &question, 1, &limit, nullptr, sizeof(SignalMask))) == -EINTR) continue;
  return result > 0;
}

// Returns the watcher's pid, 0 if it is slow to answer, or an error.
long send_request(uint64_t key, const DyingThread& request) {
  const Address address(key);
  const long socket = sys(SYS_socket, AF_UNIX, kSocketType | SOCK_NONBLOCK, 0);
  long result = sys(SYS_connect, socket, &address.name, sizeof address.name);
  ucred owner{};
  socklen_t size = sizeof owner;
  // Anyone may have taken the name.
  if (result == 0 && sys(SYS_getsockopt, socket, SOL_SOCKET, SO_PEERCRED, &owner, &size) == 0 &&
      owner.uid == sys(SYS_geteuid) && sys(SYS_sendto, socket, &request, sizeof request, MSG_NOSIGNAL) > 0 &&
      can_read_soon(socket, 250 * kMillisecond))
    sys(SYS_read, socket, &result, sizeof result);
  sys(SYS_close, socket);
  return result;
}

// Runs `work` in a process that shares our memory, and waits until that ends or calls exec. It sends no
// SIGCHLD.
long run_in_child(void* stack_end, auto work) {
  const auto enter = [](void* opaque) { return (*static_cast<decltype(work)*>(opaque))(); };
  return __clone(enter, stack_end, CLONE_VM | CLONE_VFORK, &work);
}

}  // namespace

Companion::Companion(std::string_view library_folder, std::string_view output, const Settings& settings)
    : settings_(settings),
      program_(library_folder, "plumbline-companion"),
      output_(kOutputVariable, "=", output),
      encoded_(kSettingsVariable, "=", encode(settings).view()) {}

void Companion::become(const char* task, long pid, long tid) const {
  const Text<24> process(pid), thread(tid);
  const char* arguments[] = {program_.c_str(), task, process.c_str(), thread.c_str(), nullptr};
  const char* environment[] = {output_.c_str(), encoded_.c_str(), nullptr};
  sys(SYS_execve, program_.c_str(), arguments, environment);
}

// A child starts it and ends at once, so it is an orphan. It keeps all signals blocked. Returns its pid, or
// 0.
long Companion::start(const char* task, long pid, long tid, long channel) const {
  constexpr size_t kStack = 32 << 10;
  auto* stacks = static_cast<char*>(map_pages(2 * kStack));
  if (!stacks) return 0;
  const SignalsBlocked blocked;
  const int error = errno;
  long companion = 0;
  const long child = run_in_child(stacks + kStack, [&] {
    sys(SYS_setsid);
    sys(SYS_dup3, channel, kChannel, 0);
    sys(SYS_fcntl, kChannel, F_SETFD, 0);
    companion = run_in_child(stacks + 2 * kStack, [&] {
      become(task, pid, tid);
      return kRefused;
    });
    return 0;
  });
  if (child > 0) sys(SYS_wait4, child, nullptr, __WALL, nullptr);
  unmap_pages(stacks, 2 * kStack);
  errno = error;
  return std::max(companion, 0L);
}

long Companion::watch() const {
  // Such a process inherits orphans, and might wait for this one.
  int adopts = 0;
  sys(SYS_prctl, PR_GET_CHILD_SUBREAPER, &adopts);
  if (adopts || sys(SYS_getpid) == 1) return 0;

  const Address address(settings_.watcher_key);
  // Another rank may have the name, but not listen yet.
  for (int attempt = 0; attempt < 20; ++attempt) {
    const long socket = sys(SYS_socket, AF_UNIX, kSocketType | SOCK_NONBLOCK, 0);
    const long bound = sys(SYS_bind, socket, &address.name, sizeof address.name);
    const bool is_first = bound == 0 && sys(SYS_listen, socket, SOMAXCONN) == 0;
    const long started = is_first ? start(kWatch, sys(SYS_getpid), 0, socket) : 0;
    sys(SYS_close, socket);
    if (bound != -EADDRINUSE) return started;
    if (const long watcher = send_request(settings_.watcher_key, {}); !failed(watcher)) return watcher;
    const timespec pause = to_timespec(kMillisecond);
    sys(SYS_nanosleep, &pause, nullptr);
  }
  return 0;
}

Text<256> Companion::sample(const char* task, long pid, long tid) const {
  int ends[2] = {-1, -1};
  sys(SYS_socketpair, AF_UNIX, kSocketType, 0, ends);
  const long companion = ends[0] >= 0 ? start(task, pid, tid, ends[1]) : 0;
  sys(SYS_close, ends[1]);
  if (pid == sys(SYS_getpid)) let_companion_read(companion);
  char answer[256] = {};
  const bool has_answered = companion != 0 && can_read_soon(ends[0], 60 * kSecond) &&
                            sys(SYS_read, ends[0], answer, sizeof answer - 1) > 0;
  sys(SYS_close, ends[0]);
  return Text<256>(has_answered ? answer : "plumbline-companion did not start");
}

uint64_t find_watcher_key(const Settings& settings, std::string_view output) {
  char space[64] = {};
  sys(SYS_readlinkat, AT_FDCWD, "/proc/self/ns/pid", space, sizeof space);
  const uint64_t place =
      hash_combine(content_hash(space, sizeof space), content_hash(output.data(), output.size()));
  return hash_combine(hash_combine(place, sys(SYS_geteuid)),
                      settings.job != 0 ? settings.job : settings.launch);
}

void let_companion_read(long pid) {
  if (pid > 0) sys(SYS_prctl, PR_SET_PTRACER, pid);
}

void ask_for_last_look(const Settings& settings, const DyingThread& caller) {
  // A filter of the program's own may answer `socket` with another death.
  if (settings.watcher != 0 && (settings.has_seccomp || sys(SYS_prctl, PR_GET_SECCOMP) <= 0))
    send_request(settings.watcher_key, caller);
}

}  // namespace plumbline::run
