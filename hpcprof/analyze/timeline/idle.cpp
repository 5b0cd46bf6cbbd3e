#include "hpcprof/analyze/timeline/idle.hpp"

#include <algorithm>

namespace plumbline::analyze {

uint64_t median_gap(std::span<const measurement::TimedSample> samples) {
  std::vector<uint64_t> gaps;
  for (size_t i = 1; i < samples.size(); ++i) gaps.push_back(samples[i].time - samples[i - 1].time);
  if (gaps.empty()) return 0;
  const auto middle = gaps.begin() + gaps.size() / 2;
  std::ranges::nth_element(gaps, middle);
  return *middle;
}

void mark_idle(std::span<const measurement::TimedSample> samples, uint64_t period,
               std::vector<database::v4::TracePoint>& points) {
  // The period varies on purpose, and a timer waits for the next tick.
  constexpr uint64_t kPeriodsUntilIdle = 3;
  period = std::clamp<uint64_t>(period, 1'000, 3'600'000'000'000);
  for (size_t i = 0; i < samples.size(); ++i) {
    points.push_back({samples[i].time, index_of(samples[i].node)});
    if (i + 1 == samples.size() || samples[i + 1].time - samples[i].time > kPeriodsUntilIdle * period) {
      points.push_back({samples[i].time + period, 0});
    }
  }
}

}  // namespace plumbline::analyze
