// Time in MPI and in I/O.
#include <algorithm>

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/mpi.hpp"
#include "hpcprof/query/names.hpp"
#include "hpcprof/query/source_lines.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// The calls of one activity, and the wall time that each costs a rank on average.
class Calls {
 public:
  struct Call {
    NodeId node;
    double seconds;
    std::vector<double> by_rank;  // Empty for a call that is too cheap to look into.
  };

  Calls(Search& search, Activity activity)
      : search_(search), clock_(*clock_for(search.run, activity)), costs_(search.run.costs(clock_)) {
    const double span =
        clock_.role == MetricRole::kCpuTime ? search.span : search.job.wall_seconds().value_or(search.span);
    least_ = std::max({kLeastShare * span, 10 * search.run.values().sample_weight(clock_), kLeastSeconds});
    for (const NodeId node : search.calls_of(activity)) {
      if (costs_.inclusive[node] <= 0) continue;
      Call call{node, costs_.inclusive[node] / search.job.ranks.size()};
      if (call.seconds >= least_ / 10) {
        call.by_rank = search.job.wall_by_rank(search.run.by_profile(clock_, node));
        call.seconds = Statistics::of(call.by_rank).mean;
      }
      list.push_back(std::move(call));
    }
  }

  std::vector<Cause> causes() const {
    const CallTree& tree = search_.tree;
    ByNode<double> stakes(tree.size());
    for (const Call& call : list) stakes[call.node] = call.seconds;
    stakes = tree.accumulate(std::move(stakes));
    ByNode<double> size = search_.costs.inclusive;
    for (const NodeId node : tree.ids()) size[node] = std::max(size[node], costs_.inclusive[node]);
    return blame(tree, size, least_, [&](NodeId node) { return stakes[node]; });
  }

  std::vector<Call> under(const Cause& cause) const {
    const auto from = [&](NodeId node) { return std::ranges::lower_bound(list, node, {}, &Call::node); };
    std::vector<Call> calls;
    for (const NodeId part : cause.parts) calls.insert(calls.end(), from(part), from(search_.tree[part].end));
    return calls;
  }

  Call costliest(const Cause& cause) const { return std::ranges::max(under(cause), {}, &Call::seconds); }

  Statistics over_ranks(const Cause& cause) const {
    std::vector<NodeId> nodes;
    for (const Call& call : under(cause)) nodes.push_back(call.node);
    return search_.job.wall_over_ranks(search_.run.by_profile(clock_, nodes));
  }

  // If one call has most of the time, the path and the place are those of that call.
  void report(Finding::Kind kind, const Cause& cause, const std::string& remark, std::string advice) const {
    const Call call = costliest(cause);
    const std::string what = kind == Finding::Kind::kMpi ? "MPI" : "I/O";
    const std::string each = search_.job.ranks.size() > 1 ? " a rank" : "";
    const bool is_main_part = call.seconds >= cause.seconds / 2;
    Finding& result = search_.add(
        kind, cause,
        what + " takes " + seconds_text(cause.seconds) + each + " in " + search_.name_of(cause.node) +
            (is_main_part ? ", mostly " : ", partly ") + "in " + name_of(call) + "." + remark,
        std::move(advice));
    if (!is_main_part) return;
    result.path = search_.tree.path(call.node);
    if (const Place site = site_of(call); site.line != 0) result.place = site;
  }

  std::string name_of(const Call& call) const {
    const Construct& construct = search_.tree.construct(call.node);
    const bool is_address = construct.role == ContextRole::kUnnamed;
    return is_address ? std::string(base_name(construct.module)) : brief_name(call_name(construct));
  }

  std::vector<Call> list;  // In preorder.

 private:
  static constexpr double kLeastSeconds = 0.01;

  // In the user's code, also when a header's inline function makes the call.
  Place site_of(const Call& call) const {
    const CallTree& tree = search_.tree;
    NodeId node = call.node;
    while (tree.parent(node).is_programs && !tree.parent(node).is_users) node = tree[node].parent;
    const ByContext& costs = search_.run.values().by_context(clock_);
    return call_site(search_.run.contexts(),
                     std::ranges::max(tree.contexts_of(node), {}, [&](ContextIndex i) { return costs[i]; }));
  }

  Search& search_;
  const Metric& clock_;
  const Costs& costs_;
  double least_ = 0;
};

// A late rank waits for nobody, so its own time in a call is what the call costs without the delay. If
// several ranks are late by turns, they all wait, so the sum of the delays is taken off instead.
void leave_out_waiting(std::vector<Calls::Call>& calls, const std::vector<Delay>& delays) {
  double total = 0;
  double delay = 0;
  for (const Calls::Call& call : calls) total += call.seconds;
  for (const Delay& each : delays) delay += each.seconds;
  double remaining = 0;
  for (Calls::Call& call : calls) {
    for (const Delay& each : delays) {
      if (!call.by_rank.empty()) call.seconds = std::min(call.seconds, call.by_rank[each.rank]);
    }
    remaining += call.seconds;
  }
  if (remaining <= 0) return;
  const double kept = std::clamp((total - delay) / remaining, 0.0, 1.0);
  for (Calls::Call& call : calls) call.seconds *= kept;
}

std::string mpi_advice(ContextRole call) {
  switch (call) {
    case ContextRole::kMpiFile: return "Write less often, in larger collective calls.";
    case ContextRole::kMpiBarrier:
      return "See whether the barrier is needed, and whether ranks take turns at being late.";
    case ContextRole::kMpiCollective:
    case ContextRole::kMpiStartCollective:
      return "Combine collectives into fewer, or overlap them with work (MPI_Iallreduce).";
    default: return "Send fewer, larger messages, or post them early and compute meanwhile.";
  }
}

}  // namespace

void find_io(Search& search) {
  const Calls calls(search, Activity::kIo);
  for (const Cause& cause : calls.causes()) {
    const Statistics spread = calls.over_ranks(cause);
    std::string remark;
    std::string advice = "Read and write less, less often and in larger blocks.";
    if (spread.max >= 1.5 * spread.mean) {
      search.delays.push_back({spread.max_holder, spread.excess()});
      remark = " Rank " + search.job.ranks[spread.max_holder].number_text() + " needs " +
               seconds_text(spread.max) + ", and keeps the others waiting.";
      advice = "Read and write less often, or let all ranks share it, as with MPI-IO.";
    }
    calls.report(Finding::Kind::kIo, cause, remark, advice);
  }
}

void find_mpi(Search& search) {
  Calls calls(search, Activity::kMpi);
  leave_out_waiting(calls.list, search.delays);
  for (const Cause& cause : calls.causes()) {
    const bool has_waiting = calls.over_ranks(cause).mean > 1.1 * cause.seconds && !search.delays.empty();
    calls.report(Finding::Kind::kMpi, cause,
                 has_waiting ? " That is without the waiting for late ranks." : "",
                 mpi_advice(search.tree.construct(calls.costliest(cause).node).role));
  }
}

}  // namespace plumbline::report
