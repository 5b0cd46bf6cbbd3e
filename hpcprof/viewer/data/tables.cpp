// The call tree and its constructs, and the whole run's costs where a pruned tree cannot give them.
#include <map>

#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/mpi.hpp"
#include "hpcprof/query/tree_rows.hpp"
#include "hpcprof/query/vectors.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostCallerRows = 12'000;
constexpr size_t kMostListRows = 4'000;

// Numbers the distinct files and modules, which many constructs share.
class PathTable {
 public:
  uint32_t number_of(std::string_view path) {
    const auto [entry, is_new] = numbers_.try_emplace(path, paths.size());
    if (is_new) paths.push_back(text(path));
    return entry->second;
  }

  json::array paths;

 private:
  std::map<std::string_view, uint32_t> numbers_;
};

json::array describe_callers(Excerpt& excerpt, std::string& omitted) {
  const CallTree& tree = excerpt.run.tree();
  const size_t most = excerpt.rows_for_metric(kMostCallerRows);
  return array_of(excerpt.metrics(), [&](const Metric* metric) {
    const TreeRows callers = bottom_up(tree, excerpt.run.costs(*metric), {.rows = most});
    if (!callers.is_whole) omitted = "The bottom-up table has its costliest " + counted(most, "row") + ".";
    const auto construct = [&](const TreeRow& row) {
      return excerpt.construct_number(tree[row.node].construct);
    };
    return json::object{{"constructs", array_of(callers.rows, construct)},
                        {"depths", array_of(callers.rows, &TreeRow::depth)},
                        {"costs", array_of(callers.rows, [](const auto& row) { return number(row.cost); })}};
  });
}

json::array describe_construct_costs(Excerpt& excerpt) {
  const CallTree& tree = excerpt.run.tree();
  std::vector<ConstructCosts> costs;
  for (const Metric* metric : excerpt.metrics()) {
    const ConstructCosts& sums = costs.emplace_back(costs_by_construct(tree, excerpt.run.costs(*metric)));
    for (const Construct::Kind kind : {Construct::Kind::kFunction, Construct::Kind::kLoop}) {
      std::vector<ConstructId> ranked = ranked_constructs(tree, sums, kind, sums.exclusive);
      ranked.resize(std::min(ranked.size(), excerpt.rows_for_metric(kMostListRows)));
      for (const ConstructId construct : ranked) excerpt.construct_number(construct);
    }
  }
  return array_of(costs, [&](const ConstructCosts& sums) {
    const std::vector<ConstructId>& kept = excerpt.constructs();
    return json::object{
        {"inclusive", array_of(kept, [&](ConstructId id) { return number(sums.inclusive[id]); })},
        {"exclusive", array_of(kept, [&](ConstructId id) { return number(sums.exclusive[id]); })}};
  });
}

}  // namespace

json::value tree_part(Contents& contents) {
  Excerpt& excerpt = contents.excerpt;
  const CallTree& tree = excerpt.run.tree();
  const std::vector<NodeId>& nodes = excerpt.nodes();
  std::string activities;
  std::string flags;
  for (const NodeId node : nodes) {
    activities += activity_letter(tree[node]);
    flags += tree[node].is_hidden ? 'h' : tree[node].inlined ? 'i' : '-';
  }
  std::string omitted;
  if (excerpt.is_pruned()) {
    omitted = "The call tree has the costliest " + count_text(nodes.size()) + " of " +
              counted(nodes.size() + excerpt.nodes_left_out(), "context") +
              ". The cost of the others is still in their callers.";
  }
  return json::object{
      {"parents", array_of(nodes, [&](NodeId node) { return excerpt.node_number(tree[node].parent); })},
      {"constructs",
       array_of(nodes, [&](NodeId node) { return excerpt.construct_number(tree[node].construct); })},
      {"flags", flags},
      {"activities", activities},
      {"omitted", omitted}};
}

json::value whole_part(Contents& contents) {
  json::object part{{"callers", nullptr}, {"constructs", nullptr}};
  std::string omitted;
  if (contents.excerpt.is_pruned()) {
    part["callers"] = describe_callers(contents.excerpt, omitted);
    part["constructs"] = describe_construct_costs(contents.excerpt);
  }
  part["omitted"] = omitted;
  return part;
}

json::value constructs_part(Contents& contents) {
  const Excerpt& excerpt = contents.excerpt;
  const CallTree& tree = excerpt.run.tree();
  const Metric& first = *excerpt.metrics().front();
  const ByConstruct<NodeId> costliest = costliest_instances(tree, excerpt.run.costs(first));
  const VectorMixes mixes = vector_mixes(excerpt.run, first);
  PathTable table;
  json::array list = array_of(excerpt.constructs(), [&](ConstructId id) {
    const Construct& construct = tree.construct(id);
    const std::string name = construct.is_function() ? short_name(construct.name) : construct.name;
    json::object entry{{"kind", construct.kind_name()},
                       {"name", text(id == tree[kRoot].construct ? "whole run" : name, kLongestShortName)},
                       {"file", table.number_of(construct.place.file)},
                       {"line", construct.place.line},
                       {"module", table.number_of(construct.module)}};
    if (name != construct.name || name.size() > kLongestShortName)
      entry["fullName"] = text(construct.name, kLongestName);
    if (construct.is_loop())
      entry["within"] = text(short_name(tree.function(costliest[id]).name), kLongestShortName);
    if (construct.is_loop() && mixes[id]) entry["vectorised"] = text(mixes[id]->text());
    if (tree[costliest[id]].activity == Activity::kMpi && call_name(construct) != name)
      entry["call"] = text(call_name(construct), kLongestShortName);
    return entry;
  });
  std::string omitted;
  if (excerpt.is_pruned()) {
    omitted = "Functions and loops are left out unless they are in the call tree or among the costliest " +
              count_text(excerpt.rows_for_metric(kMostListRows)) + ".";
  }
  return json::object{{"list", std::move(list)}, {"paths", std::move(table.paths)}, {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
