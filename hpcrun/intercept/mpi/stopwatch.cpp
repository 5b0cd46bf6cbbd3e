#include "hpcrun/intercept/mpi/stopwatch.hpp"

#include "hpcrun/base/small_file.hpp"

namespace plumbline::run::mpi {

void Stopwatch::begin_calibration() {
  // The kernel uses the counter only if it runs evenly, and alike on all cores.
  const auto source = start_of_file<64>("/sys/devices/system/clocksource/clocksource0/current_clocksource");
  if (source.view() == Text<64>(arch::kCounterName, "\n").view()) first_ = Mark::take();
}

void Stopwatch::end_calibration() {
  constexpr uint64_t kPrecision = 10'000;
  if (first_.latest == 0) return;
  const Mark last = Mark::take();
  const uint64_t least = last.earliest - first_.latest;
  const uint64_t most = last.latest - first_.earliest;
  if (last.count <= first_.count || (most - least) * kPrecision > least) return;
  scale_ = (static_cast<unsigned __int128>(least) << kFractionBits) / (last.count - first_.count);
}

}  // namespace plumbline::run::mpi
