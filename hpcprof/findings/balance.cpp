#include "hpcprof/findings/balance.hpp"

#include <algorithm>
#include <cmath>

#include "libcommon/support/wording.hpp"

namespace plumbline::report {

Balance::Balance(std::vector<double> work, double waiting, double sample_seconds)
    : work_(std::move(work)), waiting_(waiting), sample_seconds_(sample_seconds) {}

double Balance::saving(const std::vector<double>& part) const {
  const double excess = excess_beyond_noise(part);
  if (excess == 0) return 0;
  // The excess costs time if its holder is behind at the end, or if all were seen to wait along the way.
  const double behind = work_[Statistics::of(part).max_holder] - Statistics::of(work_).mean;
  if (std::max(behind, 0.0) + waiting_ >= 0.7 * excess) return excess;
  return behind > 0 && excess_beyond_noise(work_) > 0 ? behind : 0;
}

double Balance::excess_beyond_noise(const std::vector<double>& seconds) const {
  constexpr double kChance = 0.002;     // That equal work is called unequal.
  constexpr double kCoreSpread = 0.08;  // Cores differ in speed by about this much.
  const Statistics statistics = Statistics::of(seconds);
  const auto count = static_cast<double>(seconds.size());
  // Bernstein's bound for the greatest of `count` Poisson counts with the same mean.
  const double surprise = std::log(count / kChance);
  const double variance = statistics.mean * sample_seconds_ * (1 - 1 / count);
  const double sampling = std::sqrt(2 * surprise * variance) + surprise * sample_seconds_ / 3;
  return statistics.excess() > std::max(sampling, kCoreSpread * statistics.max) ? statistics.excess() : 0;
}

std::string against_mean(const Statistics& seconds, std::string_view noun) {
  return ", against a mean of " + seconds_text(seconds.mean) + " over " + counted(seconds.count, noun) + ".";
}

}  // namespace plumbline::report
