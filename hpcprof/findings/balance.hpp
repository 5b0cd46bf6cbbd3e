#pragma once

#include <algorithm>
#include <cmath>

#include "hpcprof/query/job.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {

// Ranks, or threads, that begin a stretch of the program together and end it together.
class Balance {
 public:
  // `work` is what each does in the whole stretch, and `waiting` the least that any was seen to wait.
  Balance(std::vector<double> work, double waiting, double sample_seconds)
      : work_(std::move(work)), waiting_(waiting), sample_seconds_(sample_seconds) {}

  // What evening out a part of that work would save: its maximum less its mean. That is 0 if chance could
  // have made the difference, or if the others spend the time on other work.
  double saving(const std::vector<double>& part) const {
    const double excess = excess_beyond_noise(part);
    if (excess == 0) return 0;
    // The excess costs time if its holder is behind at the end, or if all were seen to wait along the way.
    const double behind = work_[Statistics::of(part).max_holder] - Statistics::of(work_).mean;
    if (std::max(behind, 0.0) + waiting_ >= 0.7 * excess) return excess;
    return behind > 0 && excess_beyond_noise(work_) > 0 ? behind : 0;
  }

 private:
  double excess_beyond_noise(const std::vector<double>& seconds) const {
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

  std::vector<double> work_;
  double waiting_;
  double sample_seconds_;
};

// An observation and the advice. `who` has the most of `work` in the function `where`. `noun` is "rank",
// "thread" or "worker".
inline std::pair<std::string, std::string> describe_excess(const std::string& who, const Statistics& work,
                                                           const std::string& where, const std::string& noun,
                                                           const std::string& advice) {
  const std::string spends = " spends " + seconds_text(work.max) + " in " + where;
  // As under `omp single` or `omp master`, where no schedule helps.
  if (work.is_one_alone()) {
    return {who + " alone" + spends + ".",
            "Share this work among the " + noun + "s, or give the others something to do meanwhile."};
  }
  return {who + spends + ", against a mean of " + seconds_text(work.mean) + " over " +
              counted(work.count, noun) + ".",
          advice};
}

}  // namespace plumbline::report
