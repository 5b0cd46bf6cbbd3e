// The view `memory`: who holds the heap at its peak, and the heap over time.
#include <map>

#include "hpcprof/query/heap.hpp"
#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

struct Holder {
  const CallTree* tree;
  NodeId node;
  double bytes;
};

// By the user's function that allocated, however deep in a library that was.
std::vector<Holder> find_holders(const Run& run, const Metric& at_peak) {
  const CallTree& tree = run.tree();
  const ByNode<double>& bytes = run.costs(at_peak).exclusive;
  std::map<NodeId, double> by_function;
  for (const NodeId node : tree.ids()) {
    if (bytes[node] <= 0) continue;
    const NodeId caller = tree.users_function(tree[node].parent);
    by_function[caller == kRoot ? tree.shown_node(node) : caller] += bytes[node];
  }
  std::vector<Holder> holders;
  holders.reserve(by_function.size());
  for (const auto& [node, sum] : by_function) holders.push_back({&tree, node, sum});
  std::ranges::stable_sort(holders, std::greater(), &Holder::bytes);
  return holders;
}

Table history_table(const Request& request) {
  const std::vector<HeapStep> steps = heap_over_time(request.run, request.is_brief ? 20 : 100);
  const double most = steps.empty() ? 0 : std::ranges::max(steps, {}, &HeapStep::bytes).bytes;
  const bool has_several = request.run.job().processes().size() > 1;
  return TableBuilder("steps", "The heap over time, at its highest in each step", steps)
      .column("from", "From", Style::kSeconds, &HeapStep::from)
      .data("until", &HeapStep::until)
      .column("most_bytes", has_several ? "Largest process" : "", Style::kBytes, &HeapStep::most_bytes)
      .column("bytes", has_several ? "All processes" : "Heap", Style::kBytes, &HeapStep::bytes)
      .shown(" ", Style::kBar, [&](const HeapStep& step) { return most > 0 ? step.bytes / most : 0; })
      .take();
}

}  // namespace

Document memory_view(const Request& request) {
  const Run& run = request.run;
  const Metric* at_peak = find_metric(run, MetricRole::kBytesAtPeak);
  std::vector<Holder> holders = at_peak ? find_holders(run, *at_peak) : std::vector<Holder>();
  const bool is_whole = keep_top(holders, request);

  Document document;
  TableBuilder table("rows", "Who holds the heap at each process's peak", holders);
  add_cost_columns(table, {run, at_peak ? *at_peak : request.metric}, "bytes", "Bytes", &Holder::bytes);
  table.column("path", "Call path", Style::kText,
               [&](const Holder& holder) { return run.tree().path(holder.node); });
  add_users_function(table);
  document.add(table.take());
  Table history = history_table(request);
  if (history.row_count == 0 && !at_peak)
    document.remark("The run does not tell who holds memory. Measure with -e MEMORY.");
  if (history.row_count > 0 && run.selection().is_by_path())
    document.remark("The heap over time is that of all call paths.");
  document.add(std::move(history));
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
