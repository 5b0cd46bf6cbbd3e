// The views `flat` and `loops`.
#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/vectors.hpp"
#include "hpcprof/views/metric_columns.hpp"

namespace plumbline::report {
namespace {

// The costs of functions, loops, files or modules, in any metric. `make(metric)` gives a CostsBy.
template <class Make>
class FlatCosts {
 public:
  FlatCosts(const Request& request, bool by_exclusive, Make make)
      : request_(request), by_exclusive_(by_exclusive), costs_(make) {}

  const auto& in(const Metric& metric) { return costs_[metric]; }

  void sort(auto& ids) { sort_by_first(ids, request_, cost(by_exclusive_)); }

  void add_columns(auto& table) {
    const char* keys[] = {"inclusive", "exclusive"};
    add_main_column(table, request_, keys[by_exclusive_], cost(by_exclusive_));
    add_second_column(table, request_, keys[!by_exclusive_], cost(!by_exclusive_));
    add_further_columns(table, request_, cost(by_exclusive_));
    add_derived_columns(table, request_.run, cost(by_exclusive_));
  }

 private:
  auto cost(bool is_exclusive) {
    return [=, this](const Metric& metric, auto id) {
      return is_exclusive ? in(metric).exclusive[id] : in(metric).inclusive[id];
    };
  }

  const Request& request_;
  bool by_exclusive_;
  PerMetric<Make> costs_;
};

auto by_construct(const Run& run) {
  return [&](const Metric& metric) { return costs_by_construct(run.tree(), run.costs(metric)); };
}

}  // namespace

Table function_table(const Request& request, std::string key, std::string title, bool& is_whole) {
  const CallTree& tree = request.run.tree();
  FlatCosts all(request, true, by_construct(request.run));
  const ConstructCosts& costs = all.in(request.metric);
  std::vector<ConstructId> functions =
      ranked_constructs(tree, costs, Construct::Kind::kFunction, costs.exclusive);
  all.sort(functions);
  is_whole = keep_top(functions, request);
  TableBuilder table(std::move(key), std::move(title), functions);
  add_construct_data(table, tree, std::identity());
  all.add_columns(table);
  table.shown("Function", Style::kName, [&](ConstructId id) { return tree.construct(id).name; })
      .shown("Where", Style::kFaint, [&](ConstructId id) { return where_is(tree.construct(id)); });
  return table.take();
}

Document flat_view(const Request& request) {
  Document document = start_document(request);
  bool is_whole = true;
  document.add(function_table(request, "rows", title_for("Functions", request), is_whole));
  note_whether_whole(document, is_whole);
  return document;
}

Document flat_view_by(const Request& request, Grouping grouping) {
  const bool by_file = grouping == Grouping::kFile;
  const FunctionGroups groups(request.run.tree(), by_file);
  FlatCosts all(request, true, [&](const Metric& metric) { return groups.costs(request.run.costs(metric)); });
  const CostsBy<GroupId>& costs = all.in(request.metric);
  std::vector<GroupId> rows;
  for (const GroupId id : groups.names().ids(1)) {
    if (costs.inclusive[id] > 0) rows.push_back(id);
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [&](GroupId id) { return std::pair(costs.exclusive[id], costs.inclusive[id]); });
  all.sort(rows);
  const bool is_whole = keep_top(rows, request);

  const char* const kind = by_file ? "file" : "module";
  const auto name = [&](GroupId id) { return groups.names()[id]; };
  TableBuilder table("rows", title_for(capitalised(kind) + "s", request), rows);
  table.data("name", name).data("kind", [&](GroupId) { return kind; });
  all.add_columns(table);
  Document document = start_document(request);
  document.add(table.column(kind, capitalised(kind), Style::kText, name).take());
  note_whether_whole(document, is_whole);
  return document;
}

Table loop_table(const Request& request, LoopOrder order, std::string key, std::string title,
                 bool& is_whole) {
  const CallTree& tree = request.run.tree();
  const bool by_exclusive = order == LoopOrder::kExclusive;
  FlatCosts all(request, by_exclusive, by_construct(request.run));
  const ConstructCosts& costs = all.in(request.metric);
  const ByConstruct<double>& cost = by_exclusive ? costs.exclusive : costs.inclusive;
  std::vector<ConstructId> loops = ranked_constructs(tree, costs, Construct::Kind::kLoop, cost);
  const size_t count = loops.size();
  const ByConstruct<NodeId> costliest = costliest_instances(tree, request.costs());
  const double least = row_limit(request).least_cost;
  std::erase_if(loops, [&](ConstructId loop) {
    const Node& node = tree[costliest[loop]];
    if (by_exclusive && (cost[loop] <= 0 || !node.is_programs)) return true;
    return cost[loop] < least || (request.is_brief && !node.is_work());
  });
  all.sort(loops);
  keep_top(loops, request);
  is_whole = loops.size() == count;

  const VectorMixes mixes = vector_mixes(request.run, request.metric);
  const auto of_mix = [&](auto part) {
    return [&mixes, part](ConstructId loop) {
      return mixes[loop] ? to_cell(std::invoke(part, *mixes[loop])) : Cell();
    };
  };
  const auto function_of = [&](ConstructId loop) { return tree.function(costliest[loop]).name; };
  TableBuilder table(std::move(key), std::move(title), loops);
  table.data("function", function_of);
  add_construct_data(table, tree, std::identity());
  all.add_columns(table);
  return table.data("vector_share", of_mix(&VectorMix::packed))
      .data("scalar_share", of_mix(&VectorMix::scalar))
      .data("share_128", of_mix(&VectorMix::packed128))
      .data("share_256", of_mix(&VectorMix::packed256))
      .data("share_512", of_mix(&VectorMix::packed512))
      .data("share_sve", of_mix(&VectorMix::scalable))
      .shown("Vectorised", Style::kText, of_mix(&VectorMix::text))
      .shown("Function", Style::kText, [&](ConstructId loop) { return brief_name(function_of(loop)); })
      .shown("Loop", Style::kFaint,
             [&](ConstructId loop) { return tree.construct(loop).name.substr(kLoopPrefix.size()); })
      .take();
}

Document loops_view(const Request& request) {
  Document document = start_document(request);
  bool is_whole = true;
  Table table = loop_table(request, LoopOrder::kInclusive, "rows", title_for("Loops", request), is_whole);
  if (table.row_count == 0 && is_whole) document.remark("No sample fell in a known loop.");
  document.add(std::move(table));
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
