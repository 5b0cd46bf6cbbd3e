// The views `flat` and `loops`.
#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/vectors.hpp"
#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

void add_costs(TableBuilder<ConstructId>& table, const Request& request, const ConstructCosts& costs,
               bool by_exclusive) {
  const Run& run = request.run;
  const auto first = by_exclusive ? &ConstructCosts::exclusive : &ConstructCosts::inclusive;
  const auto second = by_exclusive ? &ConstructCosts::inclusive : &ConstructCosts::exclusive;
  const char* keys[] = {"inclusive", "exclusive"};
  add_construct_data(table, run.tree(), std::identity());
  add_cost_columns(table, request, keys[by_exclusive], capitalised(keys[by_exclusive]),
                   [&](ConstructId id) { return (costs.*first)[id]; });
  table.column(keys[!by_exclusive], capitalised(keys[!by_exclusive]), request.style(),
               [&](ConstructId id) { return (costs.*second)[id]; });
  add_derived_columns(
      table, run,
      [&](const Metric& metric) { return costs_by_construct(run.tree(), run.costs(metric)).*first; },
      std::identity());
}

}  // namespace

Table function_table(const Request& request, std::string key, std::string title, bool& is_whole) {
  const CallTree& tree = request.run.tree();
  const ConstructCosts costs = costs_by_construct(tree, request.costs());
  std::vector<ConstructId> functions =
      ranked_constructs(tree, costs, Construct::Kind::kFunction, costs.exclusive);
  is_whole = keep_top(functions, request);
  TableBuilder table(std::move(key), std::move(title), functions);
  add_costs(table, request, costs, true);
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

Table loop_table(const Request& request, LoopOrder order, std::string key, std::string title,
                 bool& is_whole) {
  const CallTree& tree = request.run.tree();
  const bool by_exclusive = order == LoopOrder::kExclusive;
  const ConstructCosts costs = costs_by_construct(tree, request.costs());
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
  add_costs(table, request, costs, by_exclusive);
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
