#pragma once

#include <linux/perf_event.h>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

inline constexpr Counter kTaskClock{PERF_TYPE_SOFTWARE, 1, PERF_COUNT_SW_TASK_CLOCK};

// On a processor with several kinds of core, each has a PMU, which a generic event names in its upper bits.
inline constexpr unsigned kPmuShift = 32;

inline bool is_generic_hardware(const Counter& counter) {
  return counter.type == PERF_TYPE_HARDWARE || counter.type == PERF_TYPE_HW_CACHE;
}

// Whether they count the same thing, each on its own kind of core.
inline bool are_twins(const Counter& one, const Counter& other) {
  return is_generic_hardware(one) && one.type == other.type && one.weight == other.weight &&
         one.config != other.config &&
         static_cast<uint32_t>(one.config) == static_cast<uint32_t>(other.config);
}

// What prof-run tries and the sampler uses. With neither period nor rate, the event only counts.
inline perf_event_attr perf_attributes(const Counter& counter, bool happens_in_kernel, uint64_t period,
                                       uint64_t rate) {
  perf_event_attr attributes{};
  attributes.size = PERF_ATTR_SIZE_VER1;
  attributes.type = counter.type;
  attributes.config = counter.config;
  attributes.config1 = counter.config1;
  attributes.config2 = counter.config2;
  attributes.freq = period == 0 && rate != 0;
  attributes.sample_period = period ? period : rate;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.disabled = true;
  // A signal raised inside a system call cuts it short.
  attributes.exclude_kernel = !happens_in_kernel;
  attributes.exclude_hv = true;
  return attributes;
}

}  // namespace plumbline::run
