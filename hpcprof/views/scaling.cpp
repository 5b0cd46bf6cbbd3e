#include "hpcprof/diff/scaling.hpp"

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

using Point = ScalingStudy::Point;
using Row = ScalingStudy::Row;

Table run_table(const Request& request, const ScalingStudy& study, Scaling scaling) {
  TableBuilder table("runs", scaling == Scaling::kWeak ? "Weak scaling" : "Strong scaling", study.points);
  table
      .column("ranks", "Ranks", Style::kCount,
              [](const Point& point) { return point.run->job().ranks.size(); })
      .column("threads", "Threads", Style::kCount, &Point::threads)
      .column("wall_seconds", "Wall time", Style::kSeconds, &Point::wall_seconds)
      .column("speed_up", "Speed-up", Style::kRatio, &Point::speed_up)
      .column("efficiency", "Efficiency", Style::kPercent, &Point::efficiency)
      .column("cost", std::string(request.metric.label), request.style(), &Point::cost)
      .column("computation", "Computation", Style::kPercent, &Point::computation);
  for (const Factor& factor : kFactors) {
    table.column(std::string(factor.key), factor.depth == 0 ? "" : capitalised(factor.label), Style::kPercent,
                 [&](const Point& point) { return point.factors.*factor.value; });
  }
  return table
      .column("database", "Database", Style::kFaint,
              [](const Point& point) { return point.run->facts().folder.string(); })
      .take();
}

Table loss_table(const Request& request, const ScalingStudy& study) {
  TableBuilder table(
      "rows", "Where scaling is lost: exclusive " + std::string(request.metric.label) + " of all threads",
      study.rows);
  const auto path = [](const Row& row) { return row.tree->path(row.node); };
  table.data("path", path).data("costs", &Row::costs);
  for (size_t i = 0; i < study.points.size(); ++i)
    table.shown("On " + count_text(study.points[i].threads), request.style(),
                [&](const Row& row) { return row.costs[i]; });
  table.column("loss", "Loss", Style::kPercent, &Row::loss).shown("Call path", Style::kText, path);
  add_users_function(table);
  return table.take();
}

}  // namespace

Document scaling_view(const Request& request, const Runs& runs, Scaling scaling) {
  ScalingStudy study = study_scaling(runs, request.metric, scaling);
  const size_t count = study.rows.size();
  if (request.is_brief) std::erase_if(study.rows, [](const Row& row) { return row.loss < 0.005; });
  keep_top(study.rows, request);

  Document document;
  document.set("metric", request.metric.name);
  document.set("scaling", scaling == Scaling::kWeak ? "weak" : "strong");
  document.add(run_table(request, study, scaling));
  document.add(loss_table(request, study));
  if (study.rows.empty()) document.remark("No call path loses a noticeable part of the widest run.");
  if (study.points.front().threads == study.points.back().threads)
    document.remark("All these runs are equally wide. `prof-report diff` compares such runs.");
  if (!runs.front()->job().wall_seconds())
    document.remark("The wall time is that of the busiest thread, since no other is known.");
  for (const Point& point : study.points) {
    double queued = 0;
    for (const ProfileId id : point.run->job().selected)
      queued += point.run->job().profiles[id].ledger.queued;
    if (const double share = queued / point.threads / point.wall_seconds.value_or(0);
        point.wall_seconds > 0 && share > 0.1) {
      document.remark("In " + point.run->facts().folder.string() + ", the threads waited for a core for " +
                      percent_text(share) +
                      " of their time. CPUTIME does not see that, and no call path has it.");
    }
  }
  note_whether_whole(document, study.rows.size() == count);
  return document;
}

}  // namespace plumbline::report
