// Time in the kernel, with its cause where the kernel's own counts or the call paths show one.
#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// The system time of some nodes.
struct Part {
  ByNode<double> seconds;  // Of each, without those below it.
  double total = 0;
  double wall = 0;  // Of the busiest thread of a rank, on average.
};

class SystemTime {
 public:
  SystemTime(Search& search, const Metric& metric)
      : search_(search), tree_(search.tree), metric_(metric), costs_(search.run.costs(metric)) {}

  void judge_work() {
    const auto is_not_work = [](const Node& node) { return !node.is_work(); };
    Part part{costs_.exclusive};
    double in_own_code = 0;
    for (const NodeId node : tree_.ids()) {
      if (!tree_[node].is_work()) part.seconds[node] = 0;
      part.total += part.seconds[node];
      in_own_code += tree_[node].is_programs ? part.seconds[node] : 0;
    }
    part.wall =
        search_.job.wall_over_ranks(search_.run.by_profile(metric_, kRoot, tree_.outermost(is_not_work)))
            .mean;
    if (part.wall < search_.least_seconds) return;

    const Faults faults = count_faults();
    // A fault takes from a quarter of a microsecond to several. And the program's own code makes no system
    // calls.
    constexpr double kSlowestFault = 20e-6;
    if (faults.count * kSlowestFault < part.total && in_own_code < part.total / 2) {
      const auto call = NodeId(std::ranges::max_element(part.seconds) - part.seconds.begin());
      return add(part, " The costliest call is " + brief_name(tree_.function(call).name) + ".", "");
    }
    const std::string counted_faults =
        (search_.run.selection().cuts_profiles() ? " The whole run has " : " There are ") +
        count_text(faults.count) + " page faults, for ";
    const double releasing = of_role(ContextRole::kMemoryRelease).total;
    if (faults.bytes > 3 * faults.peak_bytes || releasing > part.total / 50) {
      add(part,
          counted_faults + "memory that is freed and taken again: " +
              (faults.bytes > 3 * faults.peak_bytes
                   ? bytes_text(faults.bytes) + ", though the peak is " + bytes_text(faults.peak_bytes)
                   : seconds_text(releasing) + " go to giving it back") +
              ".",
          "Allocate the temporary arrays once and keep them. Or make malloc keep its memory, with "
          "MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000.");
    } else {
      add(part,
          counted_faults + "a peak of " + bytes_text(faults.peak_bytes) +
              ", so this is memory being touched for the first time.",
          "");
    }
  }

  void judge_io() {
    constexpr double kSmall = 1024, kMany = 10'000;
    const auto [calls, bytes] = search_.job.transfers(search_.run.facts());
    const Part part = of_nodes(tree_.calls_of(Activity::kIo));
    if (part.wall < search_.least_seconds || calls < kMany || bytes > kSmall * calls) return;
    add(part,
        " There are " + count_text(calls) + " reads and writes, of " + bytes_text(bytes / calls) +
            " on average.",
        "Gather them into larger blocks, as stdio does if it is not flushed each time.");
    const NodeId node = search_.findings.back().node;
    for (Finding& finding : search_.findings) {
      if (finding.kind == Finding::Kind::kIo && search_.overlaps(finding, node) &&
          finding.seconds < 4 * part.wall)
        finding.standing = Finding::Standing::kConsequence;
    }
  }

  // MPI and OpenMP yield too, but that is their way of waiting.
  void judge_yielding() {
    std::vector<NodeId> calls = tree_.calls_of(Activity::kOtherWait);
    std::erase_if(calls, [&](NodeId call) { return tree_.construct(call).role != ContextRole::kYield; });
    if (const Part part = of_nodes(calls); part.wall >= search_.least_seconds) {
      add(part, " It goes to sched_yield, which is called again and again.",
          "Wait on a condition variable or a semaphore, and do not yield in a loop.");
    }
  }

 private:
  struct Faults {
    double count = 0;
    double bytes = 0;
    double peak_bytes = 0;
  };

  Faults count_faults() const {
    Faults sum;
    const database::Facts& facts = search_.run.facts();
    for (const uint32_t process : search_.job.processes()) {
      const auto count =
          static_cast<double>(facts.usage[process].minor_faults + facts.usage[process].major_faults);
      sum = {sum.count + count, sum.bytes + count * facts.usage[process].page_size,
             sum.peak_bytes + static_cast<double>(facts.processes[process].peak_resident_bytes)};
    }
    return sum;
  }

  Part of_nodes(std::span<const NodeId> nodes) const {
    Part part{ByNode<double>(tree_.size())};
    for (const NodeId node : nodes) part.total += part.seconds[node] = costs_.inclusive[node];
    part.wall = search_.job.wall_over_ranks(search_.run.by_profile(metric_, nodes)).mean;
    return part;
  }

  Part of_role(ContextRole role) const {
    return of_nodes(tree_.outermost(
        [&](const Node& node) { return node.is_work() && tree_.construct(node.construct).role == role; }));
  }

  // One change often mends all of it, so it is one finding, at the function that has most.
  void add(const Part& part, const std::string& evidence, std::string advice) {
    const Cause most = search_.main_cause(part.seconds);
    const std::string where = most.seconds > 0.85 * part.total
                                  ? " in "
                                  : ", " + percent_text(most.seconds / part.total) + " of it in ";
    search_.add(Finding::Kind::kSystem, {most.node, part.wall},
                "The kernel takes " + seconds_text(part.wall) +
                    (search_.job.ranks.size() > 1 ? " a rank" : "") + where + search_.name_of(most.node) +
                    "." + evidence,
                std::move(advice));
  }

  Search& search_;
  const CallTree& tree_;
  const Metric& metric_;
  const Costs& costs_;
};

}  // namespace

void find_system_time(Search& search) {
  const Metric* metric = find_metric(search.run, MetricRole::kSystemTime);
  if (!metric || !search.run.facts().is_timed) return;
  if (search.job.wall_over_ranks(search.run.by_profile(*metric, kRoot)).max < search.least_seconds / 10)
    return;
  if (search.run.values().total(*metric) < search.least_seconds) return;
  SystemTime system(search, *metric);
  system.judge_work();
  system.judge_io();
  system.judge_yielding();
}

}  // namespace plumbline::report
