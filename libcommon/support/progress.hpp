#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

#include "libcommon/support/user_text.hpp"

namespace plumbline {

// A line such as "Reading profiles: 40%" on standard error, if that is a terminal. It appears only once
// the work has taken a moment, and is erased at the end. Any thread may advance it.
class Progress {
 public:
  Progress(std::string_view label, size_t total)
      : label_(printable(label)), total_(std::max<size_t>(total, 1)), is_terminal_(isatty(STDERR_FILENO)) {}

  ~Progress() {
    if (is_shown_) std::fputs(kEraseLine, stderr);
  }

  void advance(size_t steps = 1) {
    if (!is_terminal_) return;
    const std::lock_guard lock(mutex_);
    done_ += steps;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_shown_ < kProgressInterval) return;
    last_shown_ = now;
    is_shown_ = true;
    // The cursor goes back to the start, so a warning takes the line's place.
    std::fprintf(stderr, "%s: %zu%%%s\r", label_.c_str(), 100 * done_ / total_, kEraseLine);
  }

 private:
  static constexpr std::chrono::milliseconds kProgressInterval{100};
  static constexpr char kEraseLine[] = "\033[K";

  const std::string label_;
  const size_t total_;
  const bool is_terminal_;
  std::mutex mutex_;
  size_t done_ = 0;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace plumbline
