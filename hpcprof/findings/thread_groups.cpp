// Which threads are meant to share which work.
#include <map>

#include "hpcprof/findings/search.hpp"

namespace plumbline::report {
namespace {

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

void Search::group_threads() {
  const auto is_worker = [&](ProfileId id) { return job.profiles[id].role == ProfileRole::kOpenMpWorker; };
  teams = form_groups(job, [&](ProfileId id) { return job.profiles[id].is_main || is_worker(id); });
  if (!teams.empty())
    regions = tree.outermost([](const Node& node) { return node.is_parallel && node.is_users; });

  const std::vector<NodeId> starts = tree.outermost([](const Node& node) { return node.is_users; });
  for (const NodeId entry : tree.children(kRoot)) {
    if (tree.construct(entry).role != ContextRole::kThreadEntry) continue;
    for (const NodeId start : tree.within(entry, starts)) {
      if (costs.inclusive[start] < least_seconds) continue;
      const ByProfile seconds = run.by_profile(clock, start);
      Pool pool{start, form_groups(job, [&](ProfileId id) { return seconds[id] > 0 && !is_worker(id); })};
      if (!pool.groups.empty() && tree.within(start, regions).empty()) pools.push_back(std::move(pool));
    }
  }
}

}  // namespace plumbline::report
