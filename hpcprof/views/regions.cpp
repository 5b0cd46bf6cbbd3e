#include "hpcprof/query/regions.hpp"

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

Table region_table(const Request& request, std::string key, const std::vector<RegionCost>& regions) {
  const Style style = request.style();
  const bool has_ranks = request.run.job().ranks.size() > 1;
  TableBuilder table(std::move(key), title_for("Regions", request), regions);
  table.data("name", &RegionCost::name).data("depth", &RegionCost::depth);
  add_cost_columns(table, request, "inclusive", "Inclusive", &RegionCost::inclusive);
  table.column("exclusive", "Exclusive", style, &RegionCost::exclusive);
  add_statistics(table, style, "", has_ranks ? "Rank min" : "", &RegionCost::over_ranks);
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
  if (costs.nested.empty()) {
    document.remark(
        "The run has no regions. Mark them with prof_region_begin and prof_region_end from prof.h.");
  }
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
