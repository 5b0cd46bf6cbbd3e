#include "libcommon/support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace plumbline {

unsigned allowed_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void parallel_for(size_t items, unsigned threads, const std::function<void(size_t, unsigned)>& body) {
  std::atomic<size_t> next = 0;
  std::mutex failing;
  std::exception_ptr failure;
  size_t failed_item = items;

  const auto work = [&](unsigned thread) {
    for (size_t item = next++; item < items; item = next++) {
      try {
        body(item, thread);
      } catch (...) {
        next = items;
        const std::lock_guard lock(failing);
        if (item < failed_item) failure = std::current_exception();
        failed_item = std::min(failed_item, item);
      }
    }
  };
  {
    std::vector<std::jthread> others;
    try {
      for (unsigned thread = 1; thread < std::min<size_t>(threads, items); ++thread)
        others.emplace_back(work, thread);
    } catch (const std::system_error&) {
      // A login node may allow no more threads. Those that there are do the work.
    }
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace plumbline
