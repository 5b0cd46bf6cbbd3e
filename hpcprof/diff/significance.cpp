#include "hpcprof/diff/significance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace plumbline::report {
namespace {

class Noise {
 public:
  Noise(const std::vector<Change>& changes, const Sampling& sampling)
      : sampling_(sampling), total_(changes.front().inclusive), waiting_(changes.size()) {
    size_t tests = 1;
    for (size_t path = changes.size(); path-- > 0;) {
      const Change& change = changes[path];
      if (!is_work(change)) waiting_[path] = change.inclusive;
      if (path > 0) waiting_[change.parent] += waiting_[path];
      tests += (change.exclusive.larger() > least() / 2) + (change.inclusive.larger() > least());
    }
    // The more paths are tested, the further one of them strays by chance (Bonferroni).
    constexpr double kFalseAlarms = 0.005;
    while (std::erfc(deviations_ / std::sqrt(2.0)) * tests > kFalseAlarms) deviations_ += 0.05;
  }

  bool is_exceeded_by_own(const Change& change) const {
    return is_exceeded(change.exclusive, is_work(change) ? CostPair() : change.exclusive);
  }
  bool is_exceeded_by_all(const Change& change, size_t path) const {
    return is_exceeded(change.inclusive, waiting_[path]);
  }

 private:
  static bool is_work(const Change& change) { return (*change.tree)[change.node].is_work(); }

  double least() const { return 0.01 * total_.larger(); }

  // A run's total is known, and samples only divide it. But short runs also differ more than long ones.
  static double variance(double cost, double total, double weight) {
    return cost > 0 ? cost * weight * std::max(1 - cost / total, 0.2) : 0;
  }

  bool is_exceeded(const CostPair& cost, const CostPair& waiting) const {
    if (sampling_.is_repeatable) return cost.difference() != 0;
    const double sampling =
        deviations_ * std::sqrt(variance(cost.expected, total_.expected, sampling_.expected_weight) +
                                variance(cost.after, total_.after, sampling_.later_weight));
    // No two runs take the same time. Waiting varies most, and by what the others' work varies.
    const double all_work = total_.larger() - waiting_.front().larger();
    const double of_work = 0.1 * (cost.larger() - waiting.larger());
    const double of_waiting =
        std::min(0.5 * waiting.larger(), std::hypot(0.25 * waiting.larger(), 0.05 * all_work));
    return std::abs(cost.difference()) > std::max(least(), std::hypot(sampling, of_work, of_waiting));
  }

  Sampling sampling_;
  CostPair total_;
  std::vector<CostPair> waiting_;  // The part of each path's inclusive cost that is MPI, I/O or waiting.
  double deviations_ = 3;
};

// The significant changes within a larger one.
struct Explanation {
  double sum = 0;
  double lowest = 0;
  double highest = 0;

  void add(double change) { add({change, change, change}); }
  void add(const Explanation& other) {
    *this = {sum + other.sum, std::min(lowest, other.lowest), std::max(highest, other.highest)};
  }

  bool makes_up(double change) const { return sum / change >= 2.0 / 3; }
  bool has_main_part_of(double change) const { return (change > 0 ? highest : lowest) / change >= 0.5; }
};

bool is_most_of(const CostPair& part, const CostPair& whole) {
  return part.larger() >= 0.8 * whole.larger() && part.difference() / whole.difference() >= 0.8;
}

// Marks the innermost paths whose inclusive change no one callee explains.
void find_spread_changes(std::vector<Change>& changes, const Noise& noise) {
  std::vector<Explanation> below(changes.size());
  std::vector<size_t> main_callee(changes.size());
  for (size_t path = changes.size(); path-- > 0;) {
    const Change& change = changes[path];
    const double difference = change.inclusive.difference();
    if (change.is_significant) below[path].add(change.exclusive.difference());
    if (noise.is_exceeded_by_all(change, path) &&
        !(below[path].makes_up(difference) && below[path].has_main_part_of(difference))) {
      size_t innermost = path;
      while (main_callee[innermost] != 0) innermost = main_callee[innermost];
      changes[innermost].is_significant = true;
      changes[innermost].is_spread = !is_most_of(changes[innermost].exclusive, changes[innermost].inclusive);
      below[path] = {};
      below[path].add(difference);
    }
    if (path == 0) break;
    below[change.parent].add(below[path]);
    if (is_most_of(change.inclusive, changes[change.parent].inclusive)) main_callee[change.parent] = path;
  }
}

std::vector<Change> find_changed_functions(const std::vector<Change>& changes, const Noise& noise) {
  std::map<std::pair<FunctionKey, Activity>, std::pair<Change, Explanation>> sums;
  for (const Change& change : std::span(changes).subspan(1)) {
    auto& [sum, paths] = sums[{change.function, (*change.tree)[change.node].activity}];
    sum.tree = change.tree;
    sum.node = change.node;
    sum.exclusive += change.exclusive;
    if (change.is_significant && !change.is_spread) paths.add(change.exclusive.difference());
  }
  std::vector<Change> functions;
  for (const auto& [function, entry] : sums) {
    const auto& [sum, paths] = entry;
    if (noise.is_exceeded_by_own(sum) && !paths.makes_up(sum.exclusive.difference()))
      functions.push_back(sum);
  }
  return functions;
}

}  // namespace

Verdict judge(std::vector<Change>& changes, const Sampling& sampling) {
  const Noise noise(changes, sampling);
  for (Change& change : changes) change.is_significant = noise.is_exceeded_by_own(change);
  find_spread_changes(changes, noise);
  return {noise.is_exceeded_by_all(changes.front(), 0), find_changed_functions(changes, noise)};
}

}  // namespace plumbline::report
