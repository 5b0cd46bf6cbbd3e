// Imbalance between the worker processes of a program without MPI.
#include "hpcprof/query/processes.hpp"

#include "hpcprof/findings/balance.hpp"
#include "hpcprof/findings/search.hpp"

namespace plumbline::report {
namespace {

double work_of(const Process& process, const ByProfile& work) {
  return Statistics::of(values_of(process.profiles, work)).sum;
}

// What calls the user's code on a process's hot path, such as the loop in which a pool's worker takes tasks.
NodeId find_dispatcher(const Search& search, const Process& process) {
  const CallTree& tree = search.tree;
  const double half = work_of(process, search.work(kRoot)) / 2;
  NodeId dispatcher = kRoot;
  for (NodeId node = after(kRoot), end = tree.end(); node < end;) {
    const bool is_hot = search.costs.inclusive[node] > half && work_of(process, search.work(node)) > half;
    if (is_hot && tree[node].is_users && tree[node].is_scripted && !tree.parent(node).is_users)
      dispatcher = tree[node].parent;
    if (is_hot) end = tree[node].end;
    node = is_hot ? after(node) : tree[node].end;
  }
  return dispatcher;
}

// Processes that run one program at the same time, and are meant to share its work.
std::vector<std::vector<Process>> find_pools(const Search& search) {
  const ByProfile work = search.work(kRoot);
  std::map<std::string_view, std::vector<Process>> by_program;
  for (Process& process : list_processes(search.run))
    by_program[process.command.substr(0, process.command.find(' '))].push_back(std::move(process));

  std::vector<std::vector<Process>> pools;
  for (auto& [program, members] : by_program) {
    const auto own = [&](const Process& process) { return work_of(process, work); };
    const Process busiest = std::ranges::max(members, {}, own);
    const uint32_t first = *members.front().pid;
    if (members.size() < 2 || own(busiest) < search.least_seconds) continue;
    // An interpreter does much else as it starts, in any process.
    const ByProfile tasks = search.work(find_dispatcher(search, busiest));
    std::erase_if(members, [&](const Process& process) {
      // Workers start together. Jobs that a shell or make starts one by one are no pool.
      if (std::abs(*process.start - *busiest.start) > (*busiest.end - *busiest.start) / 4) return true;
      if (*process.end < *busiest.start && own(process) > search.sample_seconds) return true;
      // The parent may only hand out the work, and a runtime may start helpers of its own.
      if (process.is_forked) return false;
      return work_of(process, tasks) < work_of(busiest, tasks) / (process.pid == first ? 4 : 20);
    });
    if (members.size() > 1) pools.push_back(std::move(members));
  }
  return pools;
}

}  // namespace

void find_process_imbalance(Search& search) {
  const Job& job = search.job;
  if (!search.run.facts().is_timed || job.ranks.size() != 1 || job.ranks[0].number ||
      job.processes().size() < 2)
    return;
  for (const std::vector<Process>& pool : find_pools(search)) {
    const auto work_by_process = [&](NodeId node) {
      const ByProfile work = search.work(node);
      std::vector<double> sums;
      sums.reserve(pool.size());
      for (const Process& process : pool)
        sums.push_back(Statistics::of(sum_by_lane(job.lanes_of(process.profiles), work)).max);
      return sums;
    };
    const Balance balance(work_by_process(kRoot), 0, search.sample_seconds);
    for (const Cause& cause :
         search.blame([&](NodeId node) { return balance.saving(work_by_process(node)); })) {
      const Statistics work = Statistics::of(work_by_process(cause.node));
      const auto [observation, advice] = describe_excess(
          "Process " + std::to_string(*pool[work.max_holder].pid), work, search.name_of(cause.node), "worker",
          "Divide the work evenly, or hand it out in small pieces.");
      search.add(Finding::Kind::kImbalance, cause, observation, advice);
    }
  }
}

}  // namespace plumbline::report
