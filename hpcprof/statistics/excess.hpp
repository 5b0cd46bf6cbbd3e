// Which functions made a latecomer late.
//
// Since it was last in step with a thread that then waits for it, the latecomer has run some things for
// longer. One such stretch may hold no sample at all. So over all waits, each function's samples on the late
// side are added up, and those on the early side are taken off. What both do alike cancels out.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace plumbline {

struct Excess {
  // A sample that weighs `weight`, and counts so many times on each side.
  void add(double weight, double times_late, double times_early) {
    late += weight * times_late;
    net += weight * (times_late - times_early);
    variance += std::pow(weight * (times_late - times_early), 2);
  }

  double late = 0;
  double net = 0;
  double variance = 0;
};

// What to multiply some samples by, so that they add up to a time that is known exactly. If they fall far
// short of it, the rest was spent where samples do not see, and they stay as they are.
inline double scale_to(double exact, double sampled) {
  return sampled > 0 && sampled >= 0.7 * exact ? exact / sampled : 1;
}

// For each function, the share of its `late` that is to blame for `delay`.
inline std::vector<double> blamed_shares(std::span<const Excess> functions, double delay) {
  const auto stands_out = [](const Excess& each) { return each.net > std::sqrt(each.variance); };
  double net = 0, positive = 0, clear = 0;
  for (const Excess& each : functions) {
    net += each.net;
    positive += std::max(each.net, 0.0);
    clear += stands_out(each) ? each.net : 0;
  }
  // Otherwise the excess is spread thinly over many.
  const bool is_clear = clear >= net / 2;
  const double scale = scale_to(delay, is_clear ? clear : positive);
  std::vector<double> shares;
  for (const Excess& each : functions)
    shares.push_back((is_clear ? stands_out(each) : each.net > 0) ? scale * each.net / each.late : 0);
  return shares;
}

// How many times each of a thread's samples counts. Adding to a range takes constant time.
class Coverage {
 public:
  explicit Coverage(size_t samples) : changes_(samples + 1) {}

  void add(size_t first, size_t end, double times) {
    if (first >= end) return;
    changes_[first] += times;
    changes_[end] -= times;
  }

  // Of each sample, and one more.
  std::vector<double> counts() const {
    std::vector<double> sums;
    double sum = 0;
    for (const double change : changes_) sums.push_back((sum += change) > 1e-6 ? sum : 0);
    return sums;
  }

 private:
  std::vector<double> changes_;
};

}  // namespace plumbline
