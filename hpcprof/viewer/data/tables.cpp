// What the tables and the flame graph show. Every cost is of the whole run, also where rows are left out.
#include <map>

#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/regions.hpp"
#include "hpcprof/query/tree_rows.hpp"
#include "hpcprof/query/vectors.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostCallerRows = 12'000;
constexpr size_t kMostListRows = 4'000;
constexpr size_t kLongestShortName = 200;
constexpr size_t kLongestName = 600;

// Costs in the page's order.
template <class Id>
json::object costs_of(const std::vector<Id>& kept, const CostsBy<Id>& costs) {
  return {{"inclusive", array_of(kept, [&](Id id) { return number(costs.inclusive[id]); })},
          {"exclusive", array_of(kept, [&](Id id) { return number(costs.exclusive[id]); })}};
}

const char* activity_letter(const Node& node) {
  switch (node.activity) {
    case Activity::kWork: return node.is_users ? "w" : "r";
    case Activity::kMpi: return "m";
    case Activity::kIo: return "i";
    default: return "z";
  }
}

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

}  // namespace

json::value tree_part(Excerpt& excerpt) {
  const CallTree& tree = excerpt.run.tree();
  const std::vector<NodeId>& nodes = excerpt.nodes();
  const auto node_number = [&](NodeId node) { return excerpt.node_number(node); };
  const auto describe_costs = [&](const Metric* metric) {
    json::object costs = costs_of(nodes, excerpt.run.costs(*metric));
    costs["hotPath"] = array_of(excerpt.hot_path(*metric), node_number);
    return costs;
  };
  std::string activities;
  for (const NodeId node : nodes) activities += activity_letter(tree[node]);
  std::string omitted;
  if (excerpt.nodes_left_out() > 0) {
    omitted = "The call tree has the costliest " + count_text(nodes.size()) + " of " +
              counted(nodes.size() + excerpt.nodes_left_out(), "context") +
              ". The cost of the others is still in their callers.";
  }
  return json::object{
      {"parents", array_of(nodes, [&](NodeId node) { return node_number(tree[node].parent); })},
      {"constructs",
       array_of(nodes, [&](NodeId node) { return excerpt.construct_number(tree[node].construct); })},
      {"inlined", array_of(nodes, [&](NodeId node) { return int{tree[node].inlined}; })},
      {"activities", activities},
      {"costs", array_of(excerpt.metrics(), describe_costs)},
      {"omitted", omitted}};
}

json::value callers_part(Excerpt& excerpt) {
  const CallTree& tree = excerpt.run.tree();
  const size_t most = excerpt.rows_for_metric(kMostCallerRows);
  std::string omitted;
  json::array trees = array_of(excerpt.metrics(), [&](const Metric* metric) {
    const TreeRows callers = bottom_up(tree, excerpt.run.costs(*metric), {.rows = most});
    if (!callers.is_whole) omitted = "The bottom-up table has its costliest " + counted(most, "row") + ".";
    const auto construct = [&](const TreeRow& row) {
      return excerpt.construct_number(tree[row.node].construct);
    };
    return json::object{{"constructs", array_of(callers.rows, construct)},
                        {"depths", array_of(callers.rows, &TreeRow::depth)},
                        {"costs", array_of(callers.rows, [](const auto& row) { return number(row.cost); })}};
  });
  return json::object{{"trees", std::move(trees)}, {"omitted", omitted}};
}

json::value constructs_part(Excerpt& excerpt) {
  const CallTree& tree = excerpt.run.tree();
  const size_t most = excerpt.rows_for_metric(kMostListRows);
  std::string omitted;
  std::vector<ConstructCosts> costs;
  for (const Metric* metric : excerpt.metrics()) {
    const ConstructCosts& sums = costs.emplace_back(costs_by_construct(tree, excerpt.run.costs(*metric)));
    for (const Construct::Kind kind : {Construct::Kind::kFunction, Construct::Kind::kLoop}) {
      std::vector<ConstructId> ranked = ranked_constructs(tree, sums, kind, sums.exclusive);
      if (ranked.size() > most) {
        ranked.resize(most);
        omitted =
            "Functions and loops are left out unless they are in the call tree or among the costliest " +
            count_text(most) + ".";
      }
      for (const ConstructId construct : ranked) excerpt.construct_number(construct);
    }
  }

  const Metric& first = *excerpt.metrics().front();
  const ByConstruct<NodeId> costliest = costliest_instances(tree, excerpt.run.costs(first));
  const VectorMixes mixes = vector_mixes(excerpt.run, first);
  PathTable table;
  json::array list = array_of(excerpt.constructs(), [&](ConstructId id) {
    const Construct& construct = tree.construct(id);
    const std::string name = construct.is_loop() ? construct.name : short_name(construct.name);
    json::object entry{{"kind", construct.kind_name()},
                       {"name", text(id == tree[kRoot].construct ? "whole run" : name, kLongestShortName)},
                       {"file", table.number_of(construct.place.file)},
                       {"line", construct.place.line},
                       {"module", table.number_of(construct.module)}};
    if (name != construct.name) entry["fullName"] = text(construct.name, kLongestName);
    if (construct.is_loop())
      entry["within"] = text(short_name(tree.function(costliest[id]).name), kLongestShortName);
    if (construct.is_loop() && mixes[id]) entry["vectorised"] = text(mixes[id]->text());
    return entry;
  });
  return json::object{
      {"list", std::move(list)},
      {"paths", std::move(table.paths)},
      {"costs", array_of(costs, [&](const auto& each) { return costs_of(excerpt.constructs(), each); })},
      {"omitted", omitted}};
}

json::value regions_part(const Excerpt& excerpt) {
  const size_t most = excerpt.rows_for_metric(kMostListRows);
  std::string omitted;
  json::array lists = array_of(excerpt.metrics(), [&](const Metric* metric) {
    std::vector<RegionCost> regions = region_costs(excerpt.run, *metric).nested;
    if (regions.size() > most) {
      regions.resize(most);
      omitted = "Only the first " + counted(most, "region") + " are listed.";
    }
    return array_of(regions, [](const RegionCost& region) {
      return json::object{{"name", text(region.name, kLongestName)}, {"depth", region.depth},
                          {"inclusive", number(region.inclusive)},   {"exclusive", number(region.exclusive)},
                          {"min", number(region.over_ranks.min)},    {"mean", number(region.over_ranks.mean)},
                          {"max", number(region.over_ranks.max)}};
    });
  });
  return json::object{{"lists", std::move(lists)}, {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
