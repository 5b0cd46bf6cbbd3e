// The views `top-down` and `bottom-up`.
#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

Document finish_tree(const Request& request, TableBuilder<TreeRow>& table, std::string heading,
                     bool is_whole) {
  const CallTree& tree = request.run.tree();
  table
      .shown(std::move(heading), Style::kText,
             [&](const TreeRow& row) { return indented(row.depth, label_of(tree, row.node)); })
      .shown("Where", Style::kFaint, [&](const TreeRow& row) { return where_is(tree, row.node); });
  Document document = start_document(request);
  document.add(table.take());
  note_whether_whole(document, is_whole);
  return document;
}

TableBuilder<TreeRow> start_tree(const Request& request, std::string_view subject, const TreeRows& shown) {
  TableBuilder table("rows", title_for(subject, request), shown.rows);
  add_construct_data(table.data("depth", &TreeRow::depth), request.run.tree(), &TreeRow::node);
  return table;
}

}  // namespace

Document top_down_view(const Request& request) {
  const Run& run = request.run;
  const Costs& costs = request.costs();
  const TreeRows shown = top_down(run.tree(), costs, row_limit(request));
  TableBuilder table = start_tree(request, "Call tree", shown);
  table.data("inlined", [&](const TreeRow& row) { return run.tree()[row.node].inlined; });
  add_cost_columns(table, request, "inclusive", "Inclusive", &TreeRow::cost);
  table.column("exclusive", "Exclusive", request.style(),
               [&](const TreeRow& row) { return costs.exclusive[row.node]; });
  add_derived_columns(
      table, run, [&](const Metric& metric) { return run.costs(metric).inclusive; }, &TreeRow::node);
  return finish_tree(request, table, "Context", shown.is_whole);
}

Document bottom_up_view(const Request& request) {
  const TreeRows shown = bottom_up(request.run.tree(), request.costs(), row_limit(request));
  TableBuilder table = start_tree(request, "Callers", shown);
  add_cost_columns(table, request, "exclusive", "Exclusive", &TreeRow::cost);
  return finish_tree(request, table, "Function, and below it its callers", shown.is_whole);
}

}  // namespace plumbline::report
