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

  Kind kind;
  bool happens_in_kernel;  // As a context switch does. Its signal would wake a blocked thread.
  uint8_t counter_count;
  uint32_t rate;    // In Hz, if `period` is 0.
  uint64_t period;  // For times, in nanoseconds, and never 0.
  char name[96];    // The metric's.
  Counter counters[kMaxCounters];
};

enum class UnwinderChoice : uint8_t { kOwn, kLibunwind, kCheck };

// Bits of Settings::calls: what is counted at each call.
inline constexpr uint8_t kMpiCalls = 1 << 0;
inline constexpr uint8_t kIoCalls = 1 << 1;
inline constexpr uint8_t kMemoryCalls = 1 << 2;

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

  // Whether this CPUTIME event is too frequent for the kernel's tick, and so needs a perf event.
  bool is_above_tick(const Event& event) const {
    return event.kind == Event::Kind::kCpuTime && event.period < tick_length() && !is_limited_to_tick;
  }

  bool opens_descriptors() const {
    return std::ranges::any_of(sampled(), [&](const Event& event) {
      return event.kind == Event::Kind::kCounter || is_above_tick(event);
    });
  }

  uint32_t size = sizeof(Settings);  // Tells another version's settings from ours.
  uint32_t launch_pid = 0;
  uint64_t job = 0;
  uint64_t launch = 0;
  uint64_t launch_time = 0;
  uint64_t shell_job = 0;  // The job whose variables prof-run only inherited from an interactive shell.
  uint64_t spawn = 0;      // As in the header.
  double process_fraction = 1;
  uint64_t chosen_per_billion = kBillion;  // The same, for the sampler, which uses no floating point.
  char vdso_name[32] = {};
  uint16_t file_mode = 0666;  // Less where the program is not for everyone to read.
  StoreMode store = StoreMode::kAutomatic;
  UnwinderChoice unwinder = UnwinderChoice::kOwn;
  bool traces = false;
  bool starts_paused = false;
  bool uses_find_object = true;
  bool is_limited_to_tick = false;  // CPUTIME was asked for at a higher rate, but perf events are forbidden.
  uint8_t calls = 0;
  uint8_t event_count = 0;
  Event events[kMaxEvents] = {};
};

using EncodedSettings = Text<2 * sizeof(Settings) + 1>;

EncodedSettings encode(const Settings& settings);
bool decode(std::string_view text, Settings& settings);

// The value of a variable in an environment, or null. Unlike getenv, it works before libc has started.
const char* find_variable(const char* const* environment, std::string_view name);

}  // namespace plumbline::run
