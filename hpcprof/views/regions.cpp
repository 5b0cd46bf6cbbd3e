#include "hpcprof/query/regions.hpp"

#include <cmath>

#include "hpcprof/views/metric_columns.hpp"

namespace plumbline::report {
namespace {

Table region_table(const Request& request, std::string key, const std::vector<RegionCost>& regions) {
  const Run& run = request.run;
  const Style style = request.style();
  const bool has_ranks = run.job().ranks.size() > 1;
  const auto wall = [](double Statistics::*part) {
    return [part](const RegionCost& row) { return row.wall ? Cell((*row.wall).*part) : Cell(); };
  };
  const bool has_mpi = std::ranges::any_of(regions, [](const RegionCost& row) { return row.mpi_share > 0; });
  TableBuilder table(std::move(key), title_for("Regions", request), regions);
  table.data("name", &RegionCost::name).data("depth", &RegionCost::depth);
  add_cost_columns(table, request, "inclusive", "Inclusive", &RegionCost::inclusive);
  table.column("exclusive", "Exclusive", style, &RegionCost::exclusive);
  add_statistics(table, style, "", has_ranks ? "Rank min" : "", &RegionCost::over_ranks);
  table.column("visits", "Visits", Style::kCount, &RegionCost::visits)
      .column("wall_seconds", "Wall time", Style::kSeconds, wall(&Statistics::max))
      .data("wall_min", wall(&Statistics::min))
      .data("wall_mean", wall(&Statistics::mean))
      .column("mpi_share", has_mpi ? "MPI" : "", Style::kPercent, &RegionCost::mpi_share);
  add_further_columns(table, request, [&](const Metric& metric, const RegionCost& row) {
    double sum = 0;
    for (const NodeId node : row.nodes) sum += run.costs(metric).inclusive[node];
    return row.nodes.empty() && row.inclusive > 0 ? NAN : sum;
  });
  return table
      .shown("Region", Style::kText,
             [](const RegionCost& row) { return indented(row.depth, std::string(row.name)); })
      .take();
}

}  // namespace

Document regions_view(const Request& request) {
  RegionCosts costs = region_costs(request.run, request.metric);
  keep_top(costs.by_name, request);
  const bool is_whole = keep_top(costs.nested, request);
  Table by_name = region_table(request, "rows", costs.by_name);
  std::erase_if(by_name.columns, [](const Column& column) { return column.key == "depth"; });
  for (Column& column : by_name.columns) column.heading.clear();

  Document document = start_document(request);
  document.add(std::move(by_name));
  document.add(region_table(request, "nested", costs.nested));
  if (request.run.facts().regions.empty()) {
    document.remark(
        "The run has no regions. Mark them with prof_region_begin and prof_region_end from prof.h.");
  }
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
