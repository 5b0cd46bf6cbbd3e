#include "hpcprof/diff/significance.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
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
    for (const size_t side : {0, 1}) runs_[side] = std::max<size_t>(total_.runs[side].size(), 1);
    for_paths_ = test_for(kFalseAlarms / tests, 0.2);
    for_total_ = test_for(2 * kFalseAlarms, 0.02);
  }

  bool is_exceeded_by_own(const Change& change) const {
    return is_exceeded(change.exclusive, is_work(change) ? CostPair() : change.exclusive, for_paths_);
  }
  bool is_exceeded_by_all(const Change& change, size_t path) const {
    return is_exceeded(change.inclusive, waiting_[path], path == 0 ? for_total_ : for_paths_);
  }

 private:
  static bool is_work(const Change& change) { return (*change.tree)[change.node].is_work(); }

  double least() const { return 0.01 * total_.larger(); }

  // How many standard errors a change must have.
  struct Test {
    double of_sampling = 3;
    double of_runs = 0;  // More, since few runs show their spread badly. 0 with one run a side.
    double least_variance = 0;
  };

  Test test_for(double chance, double least_variance) const {
    Test test{.least_variance = least_variance};
    while (std::erfc(test.of_sampling / std::sqrt(2.0)) > chance) test.of_sampling += 0.05;
    if (const double freedom = runs_[0] + runs_[1] - 2; freedom > 0)
      test.of_runs = quantile(complement(boost::math::students_t(freedom), chance / 2));
    return test;
  }

  // What two runs can differ by, as far as one of each can tell.
  double assumed_noise(const CostPair& cost, const CostPair& waiting, const Test& test) const {
    // A run's total is known, and samples only divide it. But short runs also differ more than long ones.
    const auto variance = [&](double part, double total, double weight) {
      return part > 0 ? part * weight * std::max(1 - part / total, test.least_variance) : 0;
    };
    const double sampling =
        std::sqrt(variance(cost.expected, total_.expected, sampling_.expected_weight) / runs_[0] +
                  variance(cost.after, total_.after, sampling_.later_weight) / runs_[1]);
    // No two runs take the same time. Waiting varies most, and by what the others' work varies.
    const double all_work = total_.larger() - waiting_.front().larger();
    const double of_work = 0.1 * (cost.larger() - waiting.larger());
    const double of_waiting =
        std::min(0.5 * waiting.larger(), std::hypot(0.25 * waiting.larger(), 0.05 * all_work));
    return std::hypot(test.of_sampling * sampling, of_work, of_waiting);
  }

  // Of the difference between the sides' means, from the spread of their runs.
  double standard_error(const CostPair& cost) const {
    const double growth = total_.before > 0 ? total_.expected / total_.before : 1;
    double squares = 0;
    for (const double run : cost.runs[0]) squares += std::pow((run - cost.before) * growth, 2);
    for (const double run : cost.runs[1]) squares += std::pow(run - cost.after, 2);
    return std::sqrt(squares / (runs_[0] + runs_[1] - 2) * (1 / runs_[0] + 1 / runs_[1]));
  }

  bool is_exceeded(const CostPair& cost, const CostPair& waiting, const Test& test) const {
    const bool has_runs = test.of_runs > 0;
    if (sampling_.is_repeatable && !has_runs) return cost.difference() != 0;
    double noise = assumed_noise(cost, waiting, test);
    // So few runs that they prove nothing are no worse than one, unless they differ widely.
    if (has_runs)
      noise = std::clamp(noise, 3 * standard_error(cost), std::max(test.of_runs, 3.0) * standard_error(cost));
    return std::abs(cost.difference()) >
           std::max(sampling_.is_repeatable ? 1e-9 * cost.larger() : least(), noise);
  }

  Sampling sampling_;
  CostPair total_;
  std::vector<CostPair> waiting_;  // The part of each path's inclusive cost that is MPI, I/O or waiting.
  std::array<double, 2> runs_{};
  Test for_paths_;
  Test for_total_;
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
    changes[path].has_inclusive_changed = noise.is_exceeded_by_all(change, path);
    if (change.has_inclusive_changed &&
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
