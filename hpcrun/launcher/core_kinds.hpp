// Hybrid processors have a PMU for each kind of core. A generic event that names none counts on only one of
// them.
#pragma once

#include <filesystem>
#include <vector>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// The same counter on each kind of core. Empty if there is only one kind, or if the counter is not generic.
std::vector<Counter> twins_of(const Counter& counter,
                              const std::filesystem::path& devices = "/sys/bus/event_source/devices");

}  // namespace plumbline::run
