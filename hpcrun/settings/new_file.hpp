// How a measurement file begins, whether the sampler is inside the process or outside. All is usable in a
// signal handler.
#pragma once

#include <tuple>

#include "hpcrun/settings/rank.hpp"
#include "hpcrun/settings/settings.hpp"
#include "hpcrun/store/metric_table.hpp"

namespace plumbline::run {

inline constexpr size_t kLongestCommand = 2048;

// With -f. Ranks are chosen evenly, beginning with the first; other processes by chance.
bool is_chosen(const Settings& settings, const Placement& placement, long pid);

// For a process that starts now.
measurement::Header new_header(const Settings& settings, const Placement& placement, long pid);

// Returns 0 or an error number.
int create_file(MeasurementFile& file, std::string_view folder, const Settings& settings,
                const measurement::Header& header, const char* suffix);

// The sampled events get the first metrics, in their order. Returns those of CPU time, system time and wall
// time, or none for each that is not sampled.
std::tuple<MetricId, MetricId, MetricId> define_sampled_metrics(const Settings& settings,
                                                                MetricTable& metrics);

}  // namespace plumbline::run
