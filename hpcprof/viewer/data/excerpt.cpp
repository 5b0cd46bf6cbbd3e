#include "hpcprof/viewer/data/excerpt.hpp"

#include "hpcprof/query/tree_rows.hpp"

namespace plumbline::report::viewer {

constexpr size_t kMostNodes = 20'000;
constexpr size_t kMostCrashes = 20;
constexpr uint32_t kUnnumbered = UINT32_MAX;

Excerpt::Excerpt(const Run& of, const Findings& findings, const Metric& first)
    : run(of),
      metrics_{&first},
      crashes_(group_crashes(of)),
      node_numbers_(of.tree().size()),
      construct_numbers_(of.tree().constructs().size(), kUnnumbered) {
  const CallTree& tree = run.tree();
  for (const Metric& metric : run.metrics()) {
    if (metric.has_cost && &metric != &first) metrics_.push_back(&metric);
  }
  ByNode<bool> is_kept = choose_nodes();
  for (const Finding& finding : findings.list) is_kept[finding.node] = true;
  crashes_.resize(std::min(crashes_.size(), kMostCrashes));
  for (const Crash& crash : crashes_) {
    if (!crash.frames.empty()) is_kept[crash.frames.front().node] = true;
  }
  for (const Metric* metric : metrics_) {
    for (const NodeId node : hot_path(tree, run.costs(*metric))) is_kept[node] = true;
  }
  for (NodeId node = tree.end(); --node > kRoot;) {
    if (is_kept[node]) is_kept[tree[node].parent] = true;
  }
  for (const NodeId node : tree.ids()) {
    node_numbers_[node] = is_kept[node] ? nodes_.size() : node_numbers_[tree[node].parent];
    if (is_kept[node]) nodes_.push_back(node);
    const auto has_cost = [&](const Metric* metric) { return run.costs(*metric).inclusive[node] > 0; };
    nodes_left_out_ += !is_kept[node] && std::ranges::any_of(metrics_, has_cost);
  }
}

ByNode<bool> Excerpt::choose_nodes() const {
  std::vector<const Costs*> all;
  for (const Metric* metric : metrics_) all.push_back(&run.costs(*metric));
  std::vector<std::pair<double, NodeId>> candidates;
  for (const NodeId node : run.tree().ids(1)) {
    double share = 0;
    for (const Costs* costs : all) share = std::max(share, costs->share(costs->inclusive[node]));
    if (share > 0) add_candidate(candidates, kMostNodes, share, node);
  }
  keep_heaviest(candidates, kMostNodes);
  ByNode<bool> is_kept(run.tree().size());
  is_kept[kRoot] = true;
  for (const auto& [share, node] : candidates) is_kept[node] = true;
  return is_kept;
}

uint32_t Excerpt::construct_number(ConstructId construct) {
  if (construct_numbers_[construct] == kUnnumbered) {
    construct_numbers_[construct] = constructs_.size();
    constructs_.push_back(construct);
  }
  return construct_numbers_[construct];
}

char activity_letter(const Node& node) {
  switch (node.activity) {
    case Activity::kWork: return node.is_users ? 'w' : 'r';
    case Activity::kMpi: return 'm';
    case Activity::kIo: return 'i';
    case Activity::kOpenMpWait: return 'o';
    case Activity::kBackground: return 'b';
    case Activity::kUnplaced: return 'u';
    default: return 'z';
  }
}

}  // namespace plumbline::report::viewer
