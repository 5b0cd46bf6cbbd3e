// Code that makes others wait, although the totals of all may be equal: lateness, and the holders of locks.
#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/mpi.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

NodeId costliest(const ByNode<double>& seconds, std::span<const NodeId> nodes) {
  return nodes.empty() ? kRoot : std::ranges::max(nodes, {}, [&](NodeId node) { return seconds[node]; });
}

// Such as "MPI_Recv in halo".
std::string name_of_call(const Search& search, NodeId call) {
  NodeId caller = search.tree[call].parent;
  while (caller != kRoot && !search.tree[caller].is_users) caller = search.tree[caller].parent;
  const std::string name = brief_name(call_name(search.tree.construct(call)));
  return caller == kRoot ? name : name + " in " + brief_name(search.tree.function(caller).name);
}

// Whether the ranks wait for each other's messages, and so run one after the other.
bool is_serialised(const Search& search, NodeId waiting_call) {
  const ContextRole role = search.tree.construct(waiting_call).role;
  return role >= ContextRole::kMpiSend && role <= ContextRole::kMpiWait;
}

void add_late_ranks(Search& search, const Cause& cause, NodeId call) {
  const auto total = [&](MetricRole role) {
    const Metric* metric = find_metric(search.run, role);
    return metric ? search.run.costs(*metric).inclusive[call] : 0;
  };
  const bool waits_for_receiver = total(MetricRole::kLateReceiver) > total(MetricRole::kLateSender);
  const char* advice =
      waits_for_receiver
          ? "The senders wait for the receive to be posted: post it before this work, with MPI_Irecv."
      : is_serialised(search, call)
          ? "Send before this work if the message does not need it, or give the others work to do meanwhile."
          : "Divide this work evenly in each step, and not only over the whole run.";
  search.add(Finding::Kind::kLate, cause,
             "Ranks that run " + search.name_of(cause.node) + " keep the others waiting for " +
                 seconds_text(cause.seconds) + " a rank, mostly in " + name_of_call(search, call) + ".",
             advice);
  search.delays.push_back({std::nullopt, cause.seconds});
}

}  // namespace

void find_latecomers(Search& search) {
  constexpr double kCoreSpread = 0.08;  // Cores differ in speed by about this much.
  const CallTree& tree = search.tree;
  ByNode<double> stakes = search.waits.at_stake;
  if (stakes.empty()) return;
  for (const NodeId node : tree.ids()) {
    if (tree[node].activity == Activity::kMpi || tree[node].activity == Activity::kUnplaced) stakes[node] = 0;
  }
  const ByNode<double> waiting = tree.accumulate(search.waits.waiting);
  const NodeId call = costliest(waiting, search.calls_of(Activity::kMpi));

  for (const Cause& cause : search.blame(stakes)) {
    if (cause.seconds < kCoreSpread * search.job.wall_over_ranks(search.work(cause.node)).max) continue;
    // Where totals show the same fault, their finding says more.
    const auto is_same = [&](const Finding& finding) {
      return finding.kind != Finding::Kind::kLate && search.overlaps(finding, cause.node);
    };
    double found = 0;
    for (const Finding& finding : search.findings) {
      const double factor =
          finding.kind == Finding::Kind::kIo ? static_cast<double>(search.job.ranks.size()) : 1;
      found += is_same(finding) ? finding.seconds * factor : 0;
    }
    if (found >= 0.6 * cause.seconds) continue;
    std::erase_if(search.findings, [&](const Finding& finding) {
      return (finding.kind == Finding::Kind::kImbalance || finding.kind == Finding::Kind::kSerial) &&
             is_same(finding);
    });

    const bool are_ranks_waiting =
        call != kRoot && waiting[call] / static_cast<double>(search.job.ranks.size()) >= cause.seconds / 4;
    if (are_ranks_waiting &&
        (!tree[cause.node].is_parallel || search.openmp_groups.empty() || search.waits.is_mpi_exact)) {
      add_late_ranks(search, cause, call);
      continue;
    }
    search.add(Finding::Kind::kLate, cause,
               "Threads that run " + search.name_of(cause.node) +
                   " keep the rest of their team waiting for " + seconds_text(cause.seconds) + " a thread.",
               "Share this work within each step. If the others do not need its result at once, drop the "
               "barrier with nowait.");
  }
}

void find_locks(Search& search) {
  const Metric* waiting = find_metric(search.run, MetricRole::kLockWait);
  const Metric* blame = find_metric(search.run, MetricRole::kLockBlame);
  if (!waiting || !blame || !blame->has_cost) return;
  // All threads may wait at once. The job is held up for as long as the one that waits most.
  const double held_up = search.job.wall_over_ranks(search.run.by_profile(*waiting, kRoot)).mean;
  const Costs& blamed = search.run.costs(*blame);
  ByNode<double> stakes = blamed.exclusive;
  for (double& stake : stakes)
    stake *= held_up / std::max(search.run.values().total(*waiting), blamed.total());

  const CallTree& tree = search.tree;
  const NodeId call = costliest(search.run.costs(*waiting).inclusive, tree.calls_of(Activity::kOtherWait));
  for (const Cause& cause : search.blame(stakes)) {
    double seconds = 0;
    NodeId release = cause.node;
    for (const NodeId part : cause.parts) {
      seconds += blamed.inclusive[part];
      for (const NodeId node : IdRange<NodeId>{part, tree[part].end}) {
        if (blamed.exclusive[node] > blamed.exclusive[release]) release = node;
      }
    }
    Finding& finding =
        search.add(Finding::Kind::kLock, cause,
                   "While " + search.name_of(cause.node) + " holds a lock, other threads wait for " +
                       seconds_text(seconds) + " in all" +
                       (call == kRoot ? "" : ", mostly at " + name_of_call(search, call)) + ".",
                   "Do less while holding it, or give the threads separate data and locks.");
    if (const Place line = search.users_line(release, *blame); line.line != 0) finding.place = line;
  }
}

}  // namespace plumbline::report
