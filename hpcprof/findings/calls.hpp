#pragma once

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/mpi.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {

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
    double all = 0;
    for (const Call& call : list) all += call.seconds;
    if (all < least_) return {};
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
    if (const Place site = search_.users_line(call.node, clock_); site.line != 0) result.place = site;
  }

  std::string name_of(const Call& call) const {
    const Construct& construct = search_.tree.construct(call.node);
    const bool is_address = construct.role == ContextRole::kUnnamed;
    return is_address ? std::string(base_name(construct.module)) : brief_name(call_name(construct));
  }

  std::vector<Call> list;  // In preorder.

 private:
  static constexpr double kLeastSeconds = 0.01;

  Search& search_;
  const Metric& clock_;
  const Costs& costs_;
  double least_ = 0;
};

}  // namespace plumbline::report
