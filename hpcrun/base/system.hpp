// The kernel, without libc in between. A raw call leaves errno alone, is no cancellation point, and
// cannot be intercepted by the program or by our own wrappers.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>

#include <cstdint>
#include <ctime>

#include PLUMBLINE_ARCH_SYSCALL

namespace plumbline::run {

// Returns the result, or minus the error number.
template <typename... Arguments>
long sys(long number, Arguments... arguments) {
  const long words[6] = {(long)arguments...};
  return arch::system_call(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

inline bool failed(long result) { return result < 0 && result > -4096; }

// No descriptor of ours outlives an exec.
inline long open_path(const char* path, int flags = O_RDONLY, unsigned permissions = 0) {
  return sys(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, permissions);
}

inline constexpr uint64_t kMillisecond = 1'000'000;
inline constexpr uint64_t kSecond = 1'000'000'000;

inline uint64_t nanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }

inline timespec to_timespec(uint64_t time) {
  return {static_cast<time_t>(time / kSecond), static_cast<long>(time % kSecond)};
}

inline uint64_t read_clock(clockid_t clock) {
  timespec time{};
  sys(SYS_clock_gettime, clock, &time);
  return nanoseconds(time);
}

// CLOCK_MONOTONIC, without a system call once `use_fast_clock` has been called.
uint64_t now();
void use_fast_clock();
// The same as of the last tick, which is much cheaper.
uint64_t coarse_now();

// The length of the kernel's tick, at which CPU timers fire.
uint64_t tick_length();

// The soft limit, or UINT64_MAX.
uint64_t resource_limit(int resource);

bool is_regular_file(int descriptor);

// The kernel's signal mask: bit n - 1 stands for signal n.
using SignalMask = uint64_t;
inline constexpr SignalMask kAllSignals = ~SignalMask{0};
constexpr SignalMask mask_of(int signal) { return SignalMask{1} << (signal - 1); }

// Returns the mask before the change.
SignalMask change_signal_mask(int how, SignalMask mask);

// Takes this thread's pending instances of `signals`, which it has blocked, and drops them.
void discard_pending(SignalMask signals);

// The base of a class whose destructor undoes something, which a copy would undo twice.
struct Uncopyable {
  Uncopyable() = default;
  Uncopyable(const Uncopyable&) = delete;
  Uncopyable& operator=(const Uncopyable&) = delete;
};

// Keeps every handler out while it lives, so that none can jump out of a change that is half made.
class SignalsBlocked : Uncopyable {
 public:
  SignalsBlocked();
  ~SignalsBlocked();

 private:
  SignalMask before_;
};

}  // namespace plumbline::run
