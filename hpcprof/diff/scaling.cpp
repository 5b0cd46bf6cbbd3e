#include "hpcprof/diff/scaling.hpp"

#include <map>

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {
namespace {

using Point = ScalingStudy::Point;

// A selection by function has no wall time. Its busiest thread stands in.
std::optional<double> wall_seconds(const Run& run) {
  const Metric* clock = clock_for(run, Activity::kWork);
  if (run.job().wall_seconds() || !clock) return run.job().wall_seconds();
  return run.job().wall_over_ranks(own_costs(run, *clock)).max;
}

double useful_seconds(const Run& run) {
  const Metric* clock = work_clock(run);
  const auto is_not_work = [](const Node& node) { return !node.is_work(); };
  return clock ? Statistics::of(
                     run.job().sum_by_rank(run.by_profile(*clock, kRoot, run.tree().outermost(is_not_work))))
                     .sum
               : 0;
}

std::vector<Point> list_points(const Runs& runs, std::string_view metric, Scaling scaling) {
  std::vector<Point> points;
  for (const Run* run : runs) {
    const Efficiency efficiency = find_efficiency(*run);
    points.push_back({.run = run,
                      .threads = std::max<size_t>({efficiency.width, run->job().ranks.size(), 1}),
                      .cost = run->values().total(run->choose_metric(metric)),
                      .wall_seconds = wall_seconds(*run),
                      .factors = efficiency.whole});
  }
  std::ranges::stable_sort(points, {}, &Point::threads);

  const Point& base = points.front();
  const double base_work = useful_seconds(*base.run);
  for (Point& point : points) {
    const double growth = static_cast<double>(point.threads) / base.threads;
    const double problem = scaling == Scaling::kWeak ? growth : 1;
    if (base.wall_seconds > 0 && point.wall_seconds > 0) {
      point.speed_up = problem * *base.wall_seconds / *point.wall_seconds;
      point.efficiency = *point.speed_up / growth;
    }
    if (const double work = useful_seconds(*point.run); work > 0 && base_work > 0)
      point.computation = problem * base_work / work;
  }
  return points;
}

}  // namespace

ScalingStudy study_scaling(const Runs& runs, const Metric& metric, Scaling scaling) {
  ScalingStudy study{list_points(runs, metric.name, scaling)};
  const std::vector<Point>& points = study.points;

  // Each run is matched with the widest, whose names the paths then have.
  std::map<std::vector<std::string>, ScalingStudy::Row> by_path;
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    const Run& run = *points[i].run;
    for (const Change& change :
         compare({&run}, {points.back().run}, run.choose_metric(metric.name), scaling).changes) {
      ScalingStudy::Row& row =
          by_path
              .try_emplace(change.tree->path(change.node),
                           ScalingStudy::Row{change.tree, change.node, std::vector<double>(points.size())})
              .first->second;
      row.costs[i] += change.exclusive.before;
      if (i == 0) row.costs.back() += change.exclusive.after;
    }
  }
  const double growth =
      scaling == Scaling::kWeak ? static_cast<double>(points.back().threads) / points.front().threads : 1;
  for (auto& [path, row] : by_path) {
    row.loss =
        points.back().cost > 0 ? (row.costs.back() - growth * row.costs.front()) / points.back().cost : 0;
    if (std::ranges::max(row.costs) > 0) study.rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(study.rows, std::greater(), &ScalingStudy::Row::loss);
  return study;
}

}  // namespace plumbline::report
