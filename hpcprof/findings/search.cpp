#include "hpcprof/findings/search.hpp"

#include <algorithm>
#include <map>

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/names.hpp"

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
      sample_seconds(run.values().sample_weight(clock)),
      not_work(tree.outermost(is_not_work)),
      span(job.wall_over_ranks(own_costs(run, clock)).max),
      least_seconds(std::max(kLeastShare * span, 5 * sample_seconds)) {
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

std::vector<NodeId> Search::calls_of(Activity activity) const {
  std::vector<NodeId> calls = tree.calls_of(activity);
  std::erase_if(calls, [&](NodeId call) { return tree.construct(call).role == ContextRole::kMpiSetup; });
  return calls;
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
