#include "hpcprof/findings/search.hpp"

#include <algorithm>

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
  if (caller == kRoot || (is_main(caller) && tree[node].is_users) || name.starts_with(caller_name))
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
