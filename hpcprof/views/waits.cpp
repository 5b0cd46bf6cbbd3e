#include "hpcprof/query/waits.hpp"

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

// By function, the largest first. In text, what is too small to matter is left out.
std::vector<std::pair<NodeId, double>> rank_paths(const Request& request, const ByNode<double>& seconds,
                                                  bool& is_whole) {
  const CallTree& tree = request.run.tree();
  std::map<NodeId, double> by_function;
  double total = 0;
  NodeId shown = kRoot;  // The insides of a call are left out.
  for (const NodeId node : seconds.ids()) {
    if (node == kRoot || tree.parent(node).is_work()) shown = tree[node].function;
    if (seconds[node] > 0) by_function[shown] += seconds[node];
    total += seconds[node];
  }
  std::vector<std::pair<NodeId, double>> rows(by_function.begin(), by_function.end());
  std::ranges::stable_sort(rows, std::greater(), &std::pair<NodeId, double>::second);
  if (request.is_brief) std::erase_if(rows, [&](const auto& row) { return row.second < 0.005 * total; });
  keep_top(rows, request);
  is_whole &= rows.size() == by_function.size();
  return rows;
}

Table path_table(const Request& request, std::string key, std::string title, const ByNode<double>& seconds,
                 std::span<const std::pair<MetricRole, const char*>> parts, bool& is_whole) {
  using Row = std::pair<NodeId, double>;
  const CallTree& tree = request.run.tree();
  const std::vector<Row> rows = rank_paths(request, seconds, is_whole);
  TableBuilder table(std::move(key), std::move(title), rows);
  table.column("seconds", "Time", Style::kSeconds, &Row::second);
  for (const auto& [role, part] : parts) {
    const Metric* metric = find_metric(request.run, role);
    table.column(part, metric && metric->has_cost ? std::string(metric->label) : "", Style::kSeconds,
                 [&](const Row& row) {
                   return metric ? std::optional(request.run.costs(*metric).exclusive[row.first])
                                 : std::nullopt;
                 });
  }
  return table
      .column("path", "Call path", Style::kText,
              [&](const Row& row) {
                return row.first == kRoot ? std::vector<std::string>{"<blocked>"} : tree.path(row.first);
              })
      .place([&](const Row& row) { return tree.construct(row.first).place; })
      .take();
}

}  // namespace

Document waits_view(const Request& request) {
  constexpr std::pair<MetricRole, const char*> kKinds[] = {{MetricRole::kLateSender, "late_sender"},
                                                           {MetricRole::kLateReceiver, "late_receiver"},
                                                           {MetricRole::kCollectiveWait, "collective"},
                                                           {MetricRole::kLockWait, "lock"}};
  const Waits waits = find_waits(request.run);
  bool is_whole = true;
  Document document;
  document.set("exact", waits.is_mpi_exact);
  Table rows = path_table(request, "rows", "Where they wait, summed over ranks and threads", waits.waiting,
                          kKinds, is_whole);
  if (rows.row_count == 0) document.remark("No waiting for other ranks or threads was found.");
  document.add(std::move(rows));
  document.add(path_table(request, "causes", "What makes them wait", waits.causes, {}, is_whole));
  if (!waits.is_mpi_exact && request.run.job().ranks.size() > 1)
    document.remark(
        "MPI's waits come from samples, which miss short ones. Measure with -t -e MPI to have them all.");
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
