#include "hpcprof/findings/search.hpp"

#include <algorithm>
#include <map>

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "hpcprof/query/source_lines.hpp"

namespace plumbline::report {
namespace {

// To the others, a thread that sleeps is as late as one that computes.
bool is_not_work(const Node& node) { return !node.is_work() && node.activity != Activity::kSleep; }

// The nearest of the user's functions above a node, or the root.
NodeId users_caller(const CallTree& tree, NodeId node) {
  NodeId caller = tree[node].parent;
  while (caller != kRoot && (!tree[caller].is_users || tree.construct(caller).is_loop()))
    caller = tree[caller].parent;
  return caller;
}

std::optional<Costs> without_system_time(const Run& run, const Metric& clock) {
  constexpr double kNegligible = kLeastShare / 10;
  const Metric* system = find_metric(run, MetricRole::kSystemTime);
  if (clock.role != MetricRole::kCpuTime || !system) return std::nullopt;
  const auto longest = [&](const Metric& metric) {
    return run.job().wall_over_ranks(run.by_profile(metric, kRoot)).max;
  };
  if (longest(*system) <= kNegligible * longest(clock)) return std::nullopt;
  Costs costs = run.tree().costs(run.values().by_context(*system));
  const ByNode<double>& whole = run.costs(clock).exclusive;
  for (const NodeId node : whole.ids())
    costs.inclusive[node] = costs.exclusive[node] = std::max(whole[node] - costs.exclusive[node], 0.0);
  costs.inclusive = run.tree().accumulate(std::move(costs.inclusive));
  return costs;
}

template <class Predicate>
std::vector<ThreadGroup> form_groups(const Job& job, Predicate is_member) {
  std::map<uint32_t, ProfileIds> by_process;
  for (const Rank& rank : job.ranks) {
    for (const ProfileId profile : rank.profiles) {
      if (is_member(profile)) by_process[job.profiles[profile].process].push_back(profile);
    }
  }
  std::vector<ThreadGroup> groups;
  for (const auto& [process, members] : by_process) {
    ThreadGroup group{process, job.lanes_of(members)};
    if (group.lanes.size() > 1) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace

Search::Search(const Run& of, const Metric& with)
    : run(of),
      tree(run.tree()),
      job(run.job()),
      clock(with),
      costs(run.costs(clock)),
      without_system(without_system_time(run, clock)),
      user_costs(without_system ? *without_system : costs),
      sample_seconds(run.values().sample_weight(clock)),
      not_work(tree.outermost_beyond_work(is_not_work)),
      span(job.wall_over_ranks(own_costs(run, clock)).max),
      least_seconds(std::max(kLeastShare * span, 5 * sample_seconds)),
      waits(find_waits(run)),
      builds(run) {
  group_threads();
}

// Finds which threads are meant to share which work.
void Search::group_threads() {
  const auto is_worker = [&](ProfileId id) { return job.profiles[id].role == ProfileRole::kOpenMpWorker; };
  openmp_groups = form_groups(job, [&](ProfileId id) { return job.profiles[id].is_main || is_worker(id); });
  if (!openmp_groups.empty())
    parallel_bodies = tree.outermost([](const Node& node) { return node.is_parallel && node.is_users; });

  const std::vector<NodeId> starts = tree.outermost([](const Node& node) { return node.is_users; });
  for (const NodeId entry : tree.children(kRoot)) {
    if (tree.construct(entry).role != ContextRole::kThreadEntry) continue;
    for (const NodeId start : tree.within(entry, starts)) {
      if (costs.inclusive[start] < least_seconds) continue;
      const ByProfile seconds = run.by_profile(clock, start);
      Pool pool{start, form_groups(job, [&](ProfileId id) { return seconds[id] > 0 && !is_worker(id); })};
      if (!pool.groups.empty() && tree.within(start, parallel_bodies).empty())
        pools.push_back(std::move(pool));
    }
  }
}

std::vector<Cause> Search::blame(const ByNode<double>& own_stakes) const {
  const ByNode<double> stakes = tree.accumulate(own_stakes);
  // The clock may not see where the stake lies, as when that is a thread's sleep.
  ByNode<double> size = costs.inclusive;
  for (const NodeId node : tree.ids()) size[node] = std::max(size[node], stakes[node]);
  return report::blame(tree, size, least_seconds, [&](NodeId node) { return stakes[node]; });
}

Cause Search::main_cause(const ByNode<double>& own_stakes) const {
  ByNode<NodeId> users(tree.size());
  std::map<NodeId, double> by_function;
  ByNode<double> by_users_node(tree.size());
  for (const NodeId node : tree.ids(1)) {
    users[node] = tree[node].is_users ? node : users[tree[node].parent];
    if (own_stakes[node] <= 0) continue;
    by_users_node[users[node]] += own_stakes[node];
    by_function[tree[users[node]].function] += own_stakes[node];
  }
  if (by_function.empty()) return {kRoot, 0};
  const auto [function, seconds] =
      *std::ranges::max_element(by_function, {}, [](const auto& each) { return each.second; });
  NodeId best = function;
  for (const NodeId node : IdRange<NodeId>{function, tree[function].end}) {
    if (tree[node].function == function && by_users_node[node] > by_users_node[best]) best = node;
  }
  return {best, seconds};
}

bool Search::overlaps(const Finding& finding, NodeId node) const {
  const NodeId ours = tree[node].function, theirs = tree[finding.node].function;
  return tree.contains(ours, theirs) || tree.contains(theirs, ours);
}

Place Search::users_line(NodeId node, const Metric& metric) const {
  const NodeId start = node;
  while (node != kRoot && !tree.parent(node).is_users) node = tree[node].parent;
  if (node == kRoot) node = start;
  if (tree.construct(node).is_loop()) return tree.construct(tree[node].parent).place;
  const ByContext& by_context = run.values().by_context(metric);
  return call_site(
      run, std::ranges::max(tree.contexts_of(node), {}, [&](ContextIndex i) { return by_context[i]; }));
}

std::string Search::name_of(NodeId node) const {
  node = tree[node].function;
  if (!tree.construct(node).is_function()) return "the program as a whole";
  const auto is_main = [&](NodeId function) { return tree.construct(function).role == ContextRole::kMain; };
  std::string name = brief_name(tree.construct(node).name);
  const NodeId caller = users_caller(tree, node);
  const std::string caller_name = brief_name(tree.construct(caller).name);
  // The name of an OpenMP body says which function it is in.
  const bool is_body = tree.construct(node).role == ContextRole::kOpenMpBody;
  if (caller == kRoot || (is_main(caller) && tree[node].is_users) || is_body || name == caller_name)
    return name;
  // Inlined helpers call each other everywhere, and only the function around them tells where this is.
  NodeId host = caller;
  while (tree[node].inlined && tree[host].inlined) host = users_caller(tree, host);
  const std::string host_name = brief_name(tree.construct(host).name);
  const bool names_host = host != caller && host != kRoot && !is_main(host);
  return name + " (called from " + caller_name + (names_host ? " in " + host_name : "") + ")";
}

Finding& Search::add(Finding::Kind kind, const Cause& cause, std::string observation, std::string advice) {
  return findings.emplace_back(Finding{kind, cause.node, cause.seconds, std::move(observation),
                                       std::move(advice), tree.construct(cause.node).place,
                                       tree.path(cause.node)});
}

}  // namespace plumbline::report
