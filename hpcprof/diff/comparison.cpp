#include "hpcprof/diff/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/source_lines.hpp"

namespace plumbline::report {
namespace {

Side side_of(const Run& run, const Metric& metric) {
  return {run.tree(), run.costs(metric), [&run](std::string_view file) { return source_text(run, file); }};
}

double growth_between(const Run& before, const Metric& old_metric, const Run& after,
                      const Metric& new_metric) {
  const auto ratio = [](size_t from, size_t to) { return from && to ? static_cast<double>(to) / from : 1; };
  const double ranks = ratio(before.job().ranks.size(), after.job().ranks.size());
  if (ranks != 1) return ranks;
  return ratio(working_threads(before, old_metric).size(), working_threads(after, new_metric).size());
}

void put_in_order(std::vector<Change>& changes, Scaling scaling) {
  std::ranges::stable_sort(changes, std::greater(), [&](const Change& change) {
    const double difference = (change.is_spread ? change.inclusive : change.exclusive).difference();
    return std::pair(!change.is_spread, scaling == Scaling::kNone ? std::abs(difference) : difference);
  });
  const auto spread = std::ranges::find_if(changes, &Change::is_spread);
  const auto noise =
      std::find_if(std::reverse_iterator(spread), changes.rend(), std::mem_fn(&Change::is_significant));
  std::rotate(noise.base(), spread, changes.end());
}

}  // namespace

Comparison compare(const Run& before, const Run& after, const Metric& metric, Scaling scaling,
                   bool is_brief) {
  const Metric& new_metric = after.choose_metric(metric.name);
  Comparison result{.growth = growth_between(before, metric, after, new_metric)};
  const double factor = scaling == Scaling::kWeak ? result.growth : 1;
  const double old_total = before.costs(metric).total();
  result.total = {old_total, after.costs(new_metric).total(), old_total * factor};
  result.changes = match_paths({side_of(before, metric), side_of(after, new_metric)}, factor,
                               is_brief || scaling != Scaling::kNone);
  result.verdict = judge(result.changes, {before.values().sample_weight(metric) * factor,
                                          after.values().sample_weight(new_metric),
                                          !metric.is_sampled && metric.unit != Metric::Unit::kSeconds});
  std::erase_if(result.changes,
                [](const Change& change) { return change.exclusive.larger() == 0 && !change.is_spread; });
  put_in_order(result.changes, scaling);
  put_in_order(result.verdict.functions, scaling);
  return result;
}

}  // namespace plumbline::report
