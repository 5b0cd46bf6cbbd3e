// The state of this process image that all its threads share.
#pragma once

#include <atomic>

#include "hpcrun/runtime/pause_clock.hpp"
#include "hpcrun/runtime/services.hpp"
#include "hpcrun/settings/rank.hpp"
#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

struct Process {
  static constexpr size_t kLongestCommand = 2048;

  // False in a child that was made without libc's knowledge, which shares its parent's file.
  bool is_measured() const { return measured_flag && *measured_flag; }
  // Also false in a child of vfork, but it takes a system call.
  bool is_measured_and_ours() const { return is_measured() && pid == sys(SYS_getpid); }

  measurement::Header& header() const { return file.header(); }

  // Creates this image's file, and describes the process and its metrics in it. Returns 0 or an error number.
  int open_file(bool is_forked);

  // Brings the header up to date with what changes slowly.
  void refresh_header();
  // The same with what takes a descriptor to find, and so is for the end only.
  void complete_header();

  // The sampled event at `index` in the settings has the metric `index + 1`.
  uint32_t metric_of(CallMetric metric) const { return call_metrics[static_cast<size_t>(metric)]; }
  void mark_as_scaled(uint32_t metric) { sampled_metrics[metric - 1]->flags |= measurement::kMultiplexed; }
  void note_period(uint32_t metric, uint64_t period) {
    uint64_t& longest = sampled_metrics[metric - 1]->period;
    longest = std::max(longest, period);
  }

  Settings settings;
  Path folder;
  Placement placement;
  Text<kLongestCommand> command;  // The arguments that fit, each with its final zero.
  uint32_t argument_count = 0;

  uint64_t inherited_peak_memory = 0;  // getrusage goes on counting that of the images before this one.
  long pid = 0;
  bool* measured_flag = nullptr;  // In a page that fork wipes.
  PauseClock pauses;
  std::atomic<OtherUnwinder> other_unwinder = nullptr;

  MeasurementFile file;
  uint32_t metric_count = 0;
  uint32_t traced_metric = 0;
  uint32_t cpu_time_metric = 0;  // These two are 0 if the event is not sampled.
  uint32_t real_time_metric = 0;
  uint32_t call_metrics[static_cast<size_t>(CallMetric::kCount)] = {};
  measurement::Metric* sampled_metrics[Settings::kMaxEvents] = {};
};

extern constinit Process process;
extern constinit Dictionary dictionary;

}  // namespace plumbline::run
