#include "libcommon/support/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "libcommon/support/user_text.hpp"

namespace plumbline {

constexpr std::chrono::milliseconds kProgressInterval(100);
constexpr char kEraseLine[] = "\033[K";

Progress::Progress(std::string_view label, size_t total)
    : label_(printable(label)), total_(std::max<size_t>(total, 1)), is_terminal_(isatty(STDERR_FILENO)) {}

Progress::~Progress() {
  if (is_shown_) std::fputs(kEraseLine, stderr);
}

void Progress::advance(size_t steps) {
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

}  // namespace plumbline
