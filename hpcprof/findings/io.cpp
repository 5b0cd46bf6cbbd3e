// Time in reading and writing.
#include "hpcprof/findings/calls.hpp"

namespace plumbline::report {
namespace {

// Whether the calls take CPU time of which the kernel has little, so that it goes to turning numbers into
// text.
bool is_mostly_formatting(const Search& search, const Calls& calls, const Cause& cause) {
  const Metric* cpu = find_metric(search.run, MetricRole::kCpuTime);
  const Metric* system = find_metric(search.run, MetricRole::kSystemTime);
  if (!cpu || !system) return false;
  double in_user_mode = 0;
  for (const Calls::Call& call : calls.under(cause)) {
    if (search.tree.construct(call.node).role != ContextRole::kFileIo ||
        search.tree[call.node].end > after(after(call.node)))
      in_user_mode +=
          search.run.costs(*cpu).inclusive[call.node] - search.run.costs(*system).inclusive[call.node];
  }
  return in_user_mode > 0.7 * cause.seconds * static_cast<double>(search.job.ranks.size());
}

}  // namespace

void find_io(Search& search) {
  const Calls calls(search, Activity::kIo);
  const Transfers transfers = search.job.transfers(search.run.facts());
  for (const Cause& cause : calls.causes()) {
    const Statistics spread = calls.over_ranks(cause);
    std::string remark, advice;
    if (is_mostly_formatting(search, calls, cause)) {
      remark = " Most of that is spent in the library, and not in the kernel.";
      advice = "If it converts numbers to text or back, keep them in binary.";
    } else if (transfers.calls > 0 && transfers.bytes > 1e6) {
      remark = " The job moves " + bytes_text(transfers.bytes) + " in " + count_text(transfers.calls) +
               " reads and writes.";
      advice = transfers.bytes < 32e3 * transfers.calls
                   ? "Move it in larger blocks."
                   : "The blocks are large enough, so move less, or less often.";
    }
    if (spread.max >= 1.5 * spread.mean) {
      search.delays.push_back({spread.max_holder, spread.excess()});
      remark += " Rank " + search.job.ranks[spread.max_holder].number_text() + " needs " +
                seconds_text(spread.max) + ", and keeps the others waiting.";
      advice += advice.empty() ? "Let all ranks share it, as with MPI-IO."
                               : " Or let all ranks share it, as with MPI-IO.";
    }
    calls.report(Finding::Kind::kIo, cause, remark, advice);
  }
}

}  // namespace plumbline::report
