// What prof-run has checked and decided, on its way to the sampler in each process of the launch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "hpcrun/base/system.hpp"
#include "hpcrun/base/text.hpp"
#include "hpcrun/store/measurement_file.hpp"

namespace plumbline::run {

inline constexpr char kOutputVariable[] = "PLUMBLINE_OUTPUT";      // The folder, as an absolute path.
inline constexpr char kSettingsVariable[] = "PLUMBLINE_SETTINGS";  // Private to one version.

// In Hz. Much above it, a virtual machine does little but take interrupts.
inline constexpr uint32_t kHighestRate = 50'000;

// A counter of the kernel's, as perf_event_attr names it.
struct Counter {
  uint32_t type;
  int32_t weight;  // An event is the sum of its counters, each times its weight.
  uint64_t config;
  uint64_t config1;
  uint64_t config2;
};

// Something that is sampled.
struct Event {
  static constexpr size_t kMaxCounters = 8;

  enum class Kind : uint8_t { kCpuTime, kRealTime, kCounter };

  // perf's own clocks are sampled as CPUTIME is, but their metrics are counts.
  bool is_time() const { return kind != Kind::kCounter && counter_count == 0; }
  bool can_be_sampled_outside() const {
    return kind != Kind::kRealTime && std::all_of(counters, counters + counter_count,
                                                  [](const Counter& each) { return each.weight == 1; });
  }

  Kind kind;
  bool happens_in_kernel;  // As a context switch does. Its signal would wake a blocked thread.
  bool has_default_rate;
  uint8_t counter_count;
  uint32_t rate;    // In Hz, if `period` is 0.
  uint64_t period;  // For times, in nanoseconds, and never 0.
  char name[96];    // The metric's.
  Counter counters[kMaxCounters];
};

enum class UnwinderChoice : uint8_t { kOwn, kLibunwind, kCheck };

struct Settings {
  static constexpr size_t kMaxEvents = 8;
  static constexpr uint64_t kBillion = 1'000'000'000;

  std::span<const Event> sampled() const { return {events, event_count}; }

  // Whether a sample can come while a thread is blocked.
  bool can_wake_threads() const {
    return std::ranges::any_of(sampled(), [](const Event& event) {
      return event.kind == Event::Kind::kRealTime || event.happens_in_kernel;
    });
  }

  bool opens_descriptors() const {
    return std::ranges::any_of(sampled(), [&](const Event& event) {
      return event.kind == Event::Kind::kCounter || (event.kind == Event::Kind::kCpuTime && !forbids_perf);
    });
  }

  uint32_t size = sizeof(Settings);  // Tells another version's settings from ours.
  uint32_t launch_pid = 0;
  uint64_t job = 0;
  uint64_t launch = 0;
  uint64_t launch_time = 0;
  uint64_t shell_job = 0;    // The job whose variables prof-run only inherited from an interactive shell.
  uint64_t spawn = 0;        // As in the header.
  uint64_t start_after = 0;  // These two are in nanoseconds, and 0 if they were not given.
  uint64_t duration = 0;
  uint64_t watcher_key = 0;  // These two are of the companion that watches sleeping threads.
  int64_t watcher = 0;       // Its pid, or 0.
  double process_fraction = 1;
  uint64_t chosen_per_billion = kBillion;  // The same, for the sampler, which uses no floating point.
  measurement::Host host{};
  char vdso_name[32] = {};
  uint16_t file_mode = 0666;  // Less where the program is not for everyone to read.
  StoreMode store = StoreMode::kAutomatic;
  UnwinderChoice unwinder = UnwinderChoice::kOwn;
  bool traces = false;
  bool starts_paused = false;
  bool uses_find_object = true;
  bool has_seccomp = false;         // prof-run ran under a filter of system calls, and has tried it.
  bool forbids_perf = false;        // As prof-run found. It tries only if it has a reason to.
  bool is_limited_to_tick = false;  // CPUTIME was asked for above the tick's rate, but perf is forbidden.
  bool counts_mpi = false;  // The other counted events are plug-ins, which count if they are preloaded.
  bool counts_gpu = false;
  uint8_t event_count = 0;
  Event events[kMaxEvents] = {};
};

using EncodedSettings = Text<2 * sizeof(Settings) + 1>;

EncodedSettings encode(const Settings& settings);
bool decode(std::string_view text, Settings& settings);

// The value of a variable in an environment, or null. Unlike getenv, it works before libc has started.
const char* find_variable(const char* const* environment, std::string_view name);

}  // namespace plumbline::run
