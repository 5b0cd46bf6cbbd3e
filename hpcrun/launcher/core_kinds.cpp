#include "hpcrun/launcher/core_kinds.hpp"

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/sources/perf_attributes.hpp"

namespace plumbline::run {

namespace fs = std::filesystem;

std::vector<Counter> twins_of(const Counter& counter, const fs::path& devices) {
  if (!is_generic_hardware(counter)) return {};
  std::vector<Counter> twins;
  std::error_code error;
  for (const fs::directory_entry& device : fs::directory_iterator(devices, error)) {
    // The PMUs that are no core's have `cpumask` instead.
    if (!fs::exists(device.path() / "cpus", error)) continue;
    const uint64_t pmu = start_of_file<32>((device.path() / "type").c_str()).number_after("").value_or(0);
    twins.emplace_back(counter).config |= pmu << kPmuShift;
  }
  std::ranges::sort(twins, {}, &Counter::config);
  return twins.size() > 1 && twins.size() <= Event::kMaxCounters ? twins : std::vector<Counter>();
}

}  // namespace plumbline::run
