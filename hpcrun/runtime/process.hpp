// The state of this process image that all its threads share.
#pragma once

#include <atomic>

#include "hpcrun/runtime/pause_clock.hpp"
#include "hpcrun/runtime/services.hpp"
#include "hpcrun/settings/new_file.hpp"
#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

struct Process : Store {
  static constexpr size_t kLongestSettings = 512;

  // False in a child that was made without libc's knowledge, which shares its parent's file.
  bool is_measured() const { return measured_flag && *measured_flag; }
  // Also false in a child of vfork, but it takes a system call.
  bool is_measured_and_ours() const { return is_measured() && pid == sys(SYS_getpid); }

  bool is_counting() const { return is_measured() && !pauses.is_paused(); }
  bool counts_calls() const { return metrics.size() > sampled_metric_count; }

  measurement::Header& header() const { return file.header(); }

  // Once, before any other metric is defined.
  void define_sampled_metrics();
  // Right after those, in a process that starts with Python.
  void define_gil_metrics();
  // Creates this image's file, and describes the process and its metrics in it. Returns 0 or an error number.
  int open_file(bool is_forked);

  void update_memory_use();
  // At the end only, since it takes a descriptor.
  void complete_header();
  void note_mpi_library();
  // The heap now holds so much. One thread at a time may call this.
  void note_heap(uint64_t bytes);

  Settings settings;
  Path folder;
  Placement placement;
  Text<kLongestCommand> command;  // The arguments that fit, each with its final zero.
  uint32_t argument_count = 0;
  Text<kLongestSettings> openmp_settings;  // The same, for variables.
  uint32_t openmp_setting_count = 0;

  uint64_t inherited_peak_memory = 0;  // getrusage goes on counting that of the images before this one.
  long pid = 0;
  bool* measured_flag = nullptr;  // In a page that fork wipes.
  PauseClock pauses;
  measurement::HeapHistory* heap_history = nullptr;  // In the file, once something is allocated.
  ThreadName name{};  // What its threads are called until the program names them.
  std::atomic<OtherUnwinder> other_unwinder = nullptr;

  std::atomic<bool> has_mpi = false;
  uint32_t sampled_metric_count = 0;  // With those that need no event of their own.
  MetricId cpu_time_metric{};         // These three are none if the event is not sampled.
  MetricId system_time_metric{};
  MetricId real_time_metric{};
  MetricId gil_wait_metric{};
  MetricId gil_blame_metric{};
  MetricId gpu_idle_metric{};
};

extern constinit Process process;

}  // namespace plumbline::run
