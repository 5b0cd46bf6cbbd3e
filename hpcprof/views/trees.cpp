// The views `top-down` and `bottom-up`.
#include "hpcprof/views/metric_columns.hpp"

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

// As sort_by_first does for a list. Each row takes its subtree along.
template <class Cost>
void sort_siblings(std::vector<TreeRow>& rows, const Request& request, Cost cost) {
  if (request.shows_sums()) return;
  const size_t top = rows.size();
  std::vector<std::vector<size_t>> children(rows.size() + 1);
  std::vector<size_t> above{top};
  for (size_t row = 0; row < rows.size(); above.push_back(row++)) {
    above.resize(rows[row].depth + 1);
    children[above.back()].push_back(row);
  }
  std::vector<TreeRow> sorted;
  for (std::vector<size_t> pending{top}; !pending.empty();) {
    const size_t next = pending.back();
    pending.pop_back();
    if (next != top) sorted.push_back(rows[next]);
    sort_by_first(children[next], request,
                  [&](const Metric& metric, size_t row) { return cost(metric, rows[row]); });
    pending.insert(pending.end(), children[next].rbegin(), children[next].rend());
  }
  rows = std::move(sorted);
}

}  // namespace

Document top_down_view(const Request& request) {
  const Run& run = request.run;
  TreeRows shown = top_down(run.tree(), request.costs(), row_limit(request));
  PerMetric own([&](const Metric& metric) { return run.tree().shown_costs(run.costs(metric).exclusive); });
  const auto inclusive = [&](const Metric& metric, const TreeRow& row) {
    return run.costs(metric).inclusive[row.node];
  };
  const auto exclusive = [&](const Metric& metric, const TreeRow& row) { return own[metric][row.node]; };
  sort_siblings(shown.rows, request, inclusive);
  TableBuilder table = start_tree(request, "Call tree", shown);
  table.data("inlined", [&](const TreeRow& row) { return run.tree()[row.node].inlined; });
  add_main_column(table, request, "inclusive", inclusive);
  add_second_column(table, request, "exclusive", exclusive);
  add_further_columns(table, request, inclusive);
  add_derived_columns(table, run, inclusive);
  return finish_tree(request, table, "Context", shown.is_whole);
}

Document bottom_up_view(const Request& request) {
  std::map<const Metric*, size_t> places;
  std::vector<const Costs*> others;
  for (const Formula& formula : request.columns) {
    for (const Metric* input : formula.inputs()) {
      if (input != &request.metric && places.emplace(input, others.size()).second)
        others.push_back(&request.run.costs(*input));
    }
  }
  TreeRows shown = bottom_up(request.run.tree(), request.costs(), row_limit(request), others);
  const auto cost = [&](const Metric& metric, const TreeRow& row) {
    return &metric == &request.metric ? row.cost : row.other_costs[places.at(&metric)];
  };
  sort_siblings(shown.rows, request, cost);
  TableBuilder table = start_tree(request, "Callers", shown);
  add_main_column(table, request, "exclusive", cost);
  add_further_columns(table, request, cost);
  return finish_tree(request, table, "Function, and below it its callers", shown.is_whole);
}

}  // namespace plumbline::report
