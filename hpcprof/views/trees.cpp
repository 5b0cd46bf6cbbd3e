// The views `top-down` and `bottom-up`.
#include "hpcprof/views/metric_columns.hpp"

namespace plumbline::report {
namespace {

using AddCosts = std::function<void(TableBuilder<TreeRow>&, const Request&)>;

// `add_costs` may be called after the view has returned.
Document show_tree(const Request& request, std::string_view subject, std::string heading, TreeRows shown,
                   AddCosts add_costs) {
  Document document = start_document(request);
  document.add_in_pieces(
      std::move(shown.rows), [request, title = title_for(subject, request), heading = std::move(heading),
                              add_costs = std::move(add_costs)](const std::vector<TreeRow>& rows) {
        const CallTree& tree = request.run.tree();
        TableBuilder table("rows", title, rows);
        add_construct_data(table.data("depth", &TreeRow::depth), tree, &TreeRow::node);
        add_costs(table, request);
        return table
            .shown(heading, Style::kText,
                   [&](const TreeRow& row) { return indented(row.depth, label_of(tree, row.node)); })
            .shown("Where", Style::kFaint, [&](const TreeRow& row) { return where_is(tree, row.node); })
            .take();
      });
  note_whether_whole(document, shown.is_whole);
  return document;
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
  const auto inclusive = [&run](const Metric& metric, const TreeRow& row) {
    return run.costs(metric).inclusive[row.node];
  };
  sort_siblings(shown.rows, request, inclusive);
  PerMetric own([&run](const Metric& metric) { return run.tree().shown_costs(run.costs(metric).exclusive); });
  auto add_costs = [&run, inclusive, own](TableBuilder<TreeRow>& table, const Request& asked) mutable {
    table.data("inlined", [&](const TreeRow& row) { return run.tree()[row.node].inlined; });
    add_main_column(table, asked, "inclusive", inclusive);
    add_second_column(table, asked, "exclusive",
                      [&](const Metric& metric, const TreeRow& row) { return own[metric][row.node]; });
    add_further_columns(table, asked, inclusive);
    add_derived_columns(table, run, inclusive);
  };
  return show_tree(request, "Call tree", "Context", std::move(shown), add_costs);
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
  const auto cost = [places, first = &request.metric](const Metric& metric, const TreeRow& row) {
    return &metric == first ? row.cost : row.other_costs[places.at(&metric)];
  };
  sort_siblings(shown.rows, request, cost);
  const auto add_costs = [cost](TableBuilder<TreeRow>& table, const Request& asked) {
    add_main_column(table, asked, "exclusive", cost);
    add_further_columns(table, asked, cost);
  };
  return show_tree(request, "Callers", "Function, and below it its callers", std::move(shown), add_costs);
}

}  // namespace plumbline::report
