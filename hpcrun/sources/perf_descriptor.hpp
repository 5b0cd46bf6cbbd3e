#pragma once

#include <linux/perf_event.h>

#include <atomic>
#include <climits>
#include <csignal>

#include "hpcrun/base/descriptor.hpp"
#include "hpcrun/base/system.hpp"

namespace plumbline::run {

// The descriptor of a perf event of the calling thread. The program may close it, and use its number again.
class PerfDescriptor {
 public:
  // The event stops by itself after this many overflows, unless we have seen their signals and allowed
  // more. Otherwise a thread that blocks the signal by a raw system call would fill the kernel's queue,
  // and the kernel would then send SIGIO, which kills.
  static constexpr unsigned kOverflowsAllowed = 256;

  // Whether a number is that of any thread's event.
  static bool is_ours(int number) {
    return number >= lowest_.load(std::memory_order_relaxed) && signals_us(number);
  }

  // Returns 0 or an error number.
  int open(const perf_event_attr& attributes, Need need);
  void close();
  // In a forked child, whose parent goes on using the event.
  void abandon();

  bool is_open() const { return number_ >= 0; }
  // Whether the number is still the event's. It takes a system call.
  bool is_intact() const;
  int number() const { return number_; }

  // Makes each overflow send the sample signal to the calling thread.
  void signal_overflows() const;
  bool sent(const siginfo_t& info) const {
    return is_open() && (info.si_code == POLL_IN || info.si_code == POLL_HUP) && info.si_fd == number_;
  }

  template <typename Argument>
  bool control(unsigned long request, Argument argument) const {
    return sys(SYS_ioctl, number_, request, argument) == 0;
  }

 private:
  static bool signals_us(int number);

  static inline constinit std::atomic<int> lowest_ = INT_MAX;  // That an event has ever had.
  int number_ = -1;
  uint64_t id_ = 0;
};

}  // namespace plumbline::run
