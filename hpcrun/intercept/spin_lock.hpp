#pragma once

#include <atomic>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {

// For a few instructions' work. Zeros are an open lock, so it works before any constructor has run.
class SpinLock {
 public:
  void lock() {
    while (is_held_.exchange(true, std::memory_order_acquire)) sys(SYS_sched_yield);
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_ = false;
};

}  // namespace plumbline::run
