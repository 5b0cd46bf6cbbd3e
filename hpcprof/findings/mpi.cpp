// Time in MPI that no other finding explains.
#include <numeric>

#include "hpcprof/findings/calls.hpp"

namespace plumbline::report {
namespace {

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
      if (each.rank && !call.by_rank.empty()) call.seconds = std::min(call.seconds, call.by_rank[*each.rank]);
    }
    remaining += call.seconds;
  }
  if (remaining <= 0) return;
  const double kept = std::clamp((total - delay) / remaining, 0.0, 1.0);
  for (Calls::Call& call : calls) call.seconds *= kept;
}

// Where it is known which calls waited, the delays are taken off those.
void leave_out_known_waiting(std::vector<Calls::Call>& calls, const Search& search) {
  const auto ranks = static_cast<double>(search.job.ranks.size());
  const ByNode<double> waiting = search.tree.accumulate(search.waits.waiting);
  double total = 0, delay = 0;
  for (const Calls::Call& call : calls) total += waiting[call.node] / ranks;
  for (const Delay& each : search.delays) delay += each.seconds;
  if (total <= 0.8 * delay) return leave_out_waiting(calls, search.delays);
  for (Calls::Call& call : calls)
    call.seconds =
        std::max(call.seconds - waiting[call.node] / ranks * std::min(1.1 * delay / total, 1.0), 0.0);
}

// What some calls do, summed over all ranks.
struct Traffic {
  double calls = 0;
  double bytes = 0;
};

// A receive or a wait has no bytes of its own, so it is judged by the sends near it.
Traffic traffic_of(const Search& search, NodeId call) {
  const Costs& calls = search.run.costs(*find_metric(search.run, MetricRole::kMpiCalls));
  const Metric* sent = find_metric(search.run, MetricRole::kMpiBytes);
  const ContextRole role = search.tree.construct(call).role;
  if (!sent || role == ContextRole::kMpiBarrier) return {calls.inclusive[call]};
  const Costs& bytes = search.run.costs(*sent);
  if (bytes.inclusive[call] > 0) return {calls.inclusive[call], bytes.inclusive[call]};
  if (role < ContextRole::kMpiSend || role > ContextRole::kMpiWait) return {};

  const std::vector<NodeId> all = search.calls_of(Activity::kMpi);
  for (NodeId around = call; around != kRoot;) {
    around = search.tree.parent(around).function;
    Traffic sum;
    for (const NodeId send : search.tree.within(around, all)) {
      if (bytes.inclusive[send] > 0 && search.tree.construct(send).role < ContextRole::kMpiBarrier)
        sum = {sum.calls + calls.inclusive[send], sum.bytes + bytes.inclusive[send]};
    }
    if (sum.calls > 0) return sum;
  }
  return {};
}

std::string advice_for_many_small(ContextRole role) {
  switch (role) {
    case ContextRole::kMpiFile: return "Gather them into fewer, larger collective calls.";
    case ContextRole::kMpiBarrier: return "See whether all of them are needed.";
    case ContextRole::kMpiCollective:
    case ContextRole::kMpiStartCollective: return "Combine them into fewer.";
    default: return "Send fewer, larger messages.";
  }
}

// What no sample explains is charged to the MPI call that came late.
bool is_delay_unseen(const Search& search) {
  double unseen = 0;
  for (const NodeId call : search.calls_of(Activity::kMpi)) unseen += search.waits.causes[call];
  return unseen > std::reduce(search.waits.causes.begin(), search.waits.causes.end()) / 2;
}

// More to observe, and the advice.
std::pair<std::string, std::string> judge(const Search& search, const Calls::Call& call,
                                          double unexplained_waiting) {
  constexpr double kSmall = 8 << 10, kLarge = 64 << 10, kMany = 500;
  // Beyond what these would take, a call must be waiting.
  constexpr double kSlowestLatency = 100e-6, kSlowestRate = 50e6;
  if (unexplained_waiting > call.seconds / 2) {
    if (!is_delay_unseen(search))
      return {" Most of that is waiting for other ranks, which no one function makes late.", ""};
    return {" Most of that is waiting for other ranks, which were late for no reason that samples show.",
            find_metric(search.run, MetricRole::kWallTime)
                ? ""
                : "To see whether they are blocked, add -e REALTIME."};
  }
  if (!counted_mpi_calls(search.run)) return {"", "To tell waiting from transfer, measure with -t -e MPI."};
  const auto ranks = static_cast<double>(search.job.ranks.size());
  const auto [calls, bytes] = traffic_of(search, call.node);
  if (calls == 0) return {};

  const ContextRole role = search.tree.construct(call.node).role;
  const double size = bytes / calls, each = call.seconds * ranks / calls;
  const std::string facts = " A rank makes " + counted(std::ceil(calls / ranks), "call") +
                            (bytes > 0 ? " that send " + bytes_text(size) + " each" : "") + ", at " +
                            seconds_text(each) + " a call.";
  if (role != ContextRole::kMpiFile && each > kSlowestLatency + size / kSlowestRate) {
    if (search.waits.is_mpi_exact) return {facts, ""};
    return {facts + " So little data takes far less, and the rest is waiting.", "To see for whom, add -t."};
  }
  if (size >= kLarge)
    return {facts, role == ContextRole::kMpiFile
                       ? "Write less, or less often."
                       : "The time goes to moving the data: send less of it, or compute meanwhile."};
  return {facts, size <= kSmall && calls / ranks >= kMany ? advice_for_many_small(role) : ""};
}

}  // namespace

void find_mpi(Search& search) {
  if (search.calls_of(Activity::kMpi).empty()) return;
  Calls calls(search, Activity::kMpi);
  const std::vector<Calls::Call> whole = calls.list;
  leave_out_known_waiting(calls.list, search);
  const ByNode<double> waiting = search.tree.accumulate(search.waits.waiting);
  for (const Cause& cause : calls.causes()) {
    const Calls::Call call = calls.costliest(cause);
    const double left_out =
        std::ranges::lower_bound(whole, call.node, {}, &Calls::Call::node)->seconds - call.seconds;
    const auto [remark, advice] =
        judge(search, call, waiting[call.node] / static_cast<double>(search.job.ranks.size()) - left_out);
    const bool has_waiting = calls.over_ranks(cause).mean > 1.1 * cause.seconds && !search.delays.empty();
    calls.report(Finding::Kind::kMpi, cause,
                 (has_waiting ? " That is without the waiting for late ranks." : "") + remark, advice);
  }
}

}  // namespace plumbline::report
