// Work that a main thread does alone although its process has other threads to share it.
#include <algorithm>
#include <cmath>
#include <map>

#include "hpcprof/findings/search.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// A main thread and its group. An OpenMP team is idle outside its regions. Whether a pool is at work beside
// the main thread can only be told from lifetimes.
struct Leader {
  ProfileId profile{};
  size_t group_size = 0;
  double without_group = HUGE_VAL;  // How long it lived while none of its group did.
  double most_alone = HUGE_VAL;     // How long it lived, less the work of the busiest of its group.
};

double lifetime_of_any(const Job& job, const ThreadGroup& group) {
  std::vector<std::pair<double, double>> lives;
  for (const ProfileIds& lane : group.lanes) {
    for (const ProfileId profile : lane)
      lives.emplace_back(job.profiles[profile].start, job.profiles[profile].end);
  }
  std::ranges::sort(lives);
  double covered = 0;
  double until = -HUGE_VAL;
  for (const auto& [start, end] : lives) {
    covered += std::max(0.0, end - std::max(start, until));
    until = std::max(until, end);
  }
  return covered;
}

std::vector<Leader> find_leaders(const Search& search) {
  std::map<uint32_t, Leader> by_process;
  for (const ProfileId profile : search.job.selected) {
    if (search.job.profiles[profile].is_main) by_process[search.job.profiles[profile].process] = {profile};
  }
  for (const ThreadGroup& group : search.openmp_groups) {
    if (by_process.contains(group.process)) by_process[group.process].group_size = group.lanes.size();
  }
  for (const Pool& pool : search.pools) {
    if (!search.run.facts().is_timed) break;
    const ByProfile work = search.work(pool.start);
    for (const ThreadGroup& group : pool.groups) {
      if (!by_process.contains(group.process)) continue;
      Leader& leader = by_process[group.process];
      const double life = search.job.profiles[leader.profile].end - search.job.profiles[leader.profile].start;
      leader.group_size = std::max(leader.group_size, group.lanes.size());
      leader.without_group = std::min(leader.without_group, life - lifetime_of_any(search.job, group));
      leader.most_alone =
          std::min(leader.most_alone, life - Statistics::of(sum_by_lane(group.lanes, work)).max);
    }
  }
  std::vector<Leader> leaders;
  for (const auto& [process, leader] : by_process) {
    if (leader.group_size > 1) leaders.push_back(leader);
  }
  return leaders;
}

// For each node, the share of its work that lies in functions in which no pool works.
ByNode<double> unshared_share(const Search& search) {
  const CallTree& tree = search.tree;
  ByConstruct<bool> is_shared(tree.constructs().size());
  for (const Pool& pool : search.pools) {
    for (const NodeId node : IdRange<NodeId>{pool.start, tree[pool.start].end})
      is_shared[tree[node].construct] = true;
  }
  ByNode<double> all(tree.size());
  ByNode<double> unshared(tree.size());
  for (const NodeId node : tree.ids()) {
    if (tree[node].is_work()) all[node] = search.costs.exclusive[node];
    if (!is_shared[tree[node].construct]) unshared[node] = all[node];
  }
  all = tree.accumulate(std::move(all));
  unshared = tree.accumulate(std::move(unshared));
  for (const NodeId node : tree.ids()) unshared[node] /= all[node] > 0 ? all[node] : 1;
  return unshared;
}

}  // namespace

void find_serial_time(Search& search) {
  const std::vector<Leader> leaders = find_leaders(search);
  if (leaders.empty()) return;
  const CallTree& tree = search.tree;
  ByConstruct<bool> starts_pool(tree.constructs().size());
  for (const Pool& pool : search.pools) starts_pool[tree[pool.start].construct] = true;
  const auto is_not_serial = [&](const Node& node) {
    return !node.is_work() || node.is_parallel || starts_pool[node.construct];
  };
  const std::vector<NodeId> not_serial = tree.outermost(is_not_serial);
  const ByNode<double> unshared = unshared_share(search);

  double group_size = 0;
  for (const Leader& leader : leaders) group_size += static_cast<double>(leader.group_size) / leaders.size();
  const auto saving = [&](NodeId node) {
    const auto next = std::ranges::upper_bound(not_serial, node);
    if (next != not_serial.begin() && node < tree[*std::prev(next)].end) return 0.0;
    const ByProfile work = search.run.by_profile(search.clock, node, not_serial);
    double sum = 0;
    for (const Leader& leader : leaders) {
      const double own = work[leader.profile];
      const double alone = std::min({own, leader.most_alone, leader.without_group + own * unshared[node]});
      sum += std::max(0.0, alone) * (1 - 1.0 / leader.group_size);
    }
    return sum / leaders.size();
  };

  for (const Cause& cause : search.blame(saving)) {
    const size_t idle = std::lround(group_size) - 1;
    search.add(Finding::Kind::kSerial, cause,
               "One thread spends " + seconds_text(cause.seconds / (1 - 1 / group_size)) + " in " +
                   search.name_of(cause.node) + " while " + counted(idle, "other") +
                   (idle == 1 ? " has" : " have") + " nothing to do.",
               "Spread it over the threads, or do less of it.");
  }
}

}  // namespace plumbline::report
