// The kernel's samples of some threads and all that they start, with a copy of the stack in each, and its
// news of threads, programs and libraries. They come through a ring for each core.
#pragma once

#include <linux/perf_event.h>

#include <functional>
#include <variant>

#include "hpcrun/outside/other_process.hpp"
#include "hpcrun/settings/settings.hpp"

namespace plumbline::run::outside {

struct News {
  struct Sample {
    MetricId metric;
    long source;  // The thread that the event was opened on.
    uint64_t amount;
    bool is_in_kernel;
    StackCopy stack;  // Without registers if the thread has none, as while it ends.
  };
  struct Start {
    long parent_pid;
  };
  struct End {};
  struct Exec {};
  struct Loss {
    uint64_t records;
  };

  long pid;
  long tid;
  uint64_t time;
  std::variant<Sample, Start, End, Exec, Region, Loss> what;
};

class PerfStream : Uncopyable {
 public:
  // With `is_prompt`, each sample wakes us.
  PerfStream(const Settings& settings, bool is_prompt) : settings_(settings), is_prompt_(is_prompt) {}
  ~PerfStream() { close_all(); }

  // From its next exec on, or else at once. False if it is gone; throws a std::system_error if it is refused.
  bool attach(long tid, bool at_exec);
  // Until a ring is half full, one of `others` can be read, or `until`.
  void wait(std::span<const int> others, uint64_t until);
  // In order of time, up to now.
  void drain(const std::function<void(const News&)>& take);

  // How long a ring takes to fill.
  uint64_t time_to_fill() const;
  // Of all threads, whether sampled or not.
  uint64_t total(MetricId metric) const;
  bool sees_kernel() const { return sees_kernel_; }

 private:
  struct Ring {
    int descriptor = -1;
    perf_event_mmap_page* page = nullptr;
    size_t size = 0;
    bool can_wake = true;
  };
  struct Opened {
    int descriptor;
    MetricId metric;
    long tid;
  };

  perf_event_attr attributes_of(const Event& event, const Counter& counter, bool at_exec) const;
  int open_on_all_cores(long tid, bool at_exec);
  size_t ring_size_for(long tid, int core) const;
  int join_ring(int core, int descriptor, size_t size);
  std::optional<News> parse(std::span<const std::byte> record, ucontext_t& registers) const;
  void close_all();

  const Settings& settings_;
  const bool is_prompt_;
  bool sees_kernel_ = true;
  size_t ring_size_ = 0;
  std::map<int, Ring> rings_;          // By core.
  std::map<uint64_t, Opened> opened_;  // By the kernel's id.
  std::vector<int> not_inherited_;
};

}  // namespace plumbline::run::outside
