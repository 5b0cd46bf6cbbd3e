// What the reader of a report must be told.
#include <algorithm>
#include <map>
#include <set>

#include "hpcprof/findings/findings.hpp"
#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/mpi.hpp"
#include "hpcprof/roles/rules.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

std::string dropped_notice(const Run& run) {
  const uint64_t dropped = run.facts().dropped_samples;
  if (dropped == 0) return {};
  return "For want of room in the measurement folder, " + counted(dropped, "sample") + " had to be dropped.";
}

std::string partial_notice(const Run& run) {
  const SampleCounts samples = run.values().samples().value_or(SampleCounts());
  if (samples.partial * 100 <= samples.all) return {};
  return "The stack could not be walked to its root in " + percent_text(1.0 * samples.partial / samples.all) +
         " of the samples. They are under `unknown entry`.";
}

std::string unwinder_notice(const Run& run) {
  if (!run.facts().checks_unwinder) return {};
  return "The two unwinders disagreed on " + count_text(run.facts().unwinder_disagreements) + " of " +
         counted(run.facts().unwinder_checks, "sample") + ".";
}

std::string multiplexed_notice(const Run& run) {
  std::vector<std::string> names;
  for (const Metric& metric : run.metrics()) {
    if (metric.is_multiplexed) names.emplace_back(metric.name);
  }
  if (names.empty()) return {};
  return "These counters were multiplexed, and their counts are scaled up: " + list_of(names) + ".";
}

std::string no_lines_notice(const Run& run) {
  if (!run.facts().has_structure) return {};
  const CallTree& tree = run.tree();
  const Costs& costs = run.costs(run.choose_metric({}));
  std::map<std::pair<std::string_view, bool>, double> by_module;  // And whether it is the user's to build.
  for (const NodeId node : tree.ids()) {
    const Construct& construct = tree.construct(node);
    if (tree[node].is_users && construct.place.file.empty() && !construct.module.empty())
      by_module[{construct.module, construct.module_role == ModuleRole::kPlain}] += costs.exclusive[node];
  }
  std::vector<std::string> names;
  bool is_any_users = false;
  for (const auto& [module, cost] : by_module) {
    if (costs.share(cost) < 0.2) continue;
    names.emplace_back(base_name(module.first));
    is_any_users |= module.second;
  }
  if (names.empty()) return {};
  return "No source lines are known in " + list_of(names) +
         (is_any_users ? ". Build with -g to see them." : ". Its package of debug symbols has them.");
}

std::string unplaced_notice(const Run& run) {
  if (run.tree().calls_of(Activity::kUnplaced).empty()) return {};
  std::vector<std::string> parts;
  for (const Metric& metric : run.metrics()) {
    if (!metric.has_own_samples() || !metric.has_cost) continue;
    const double share = run.values().share(metric, cost_of(run, metric, Activity::kUnplaced));
    if (share >= 0.05) parts.push_back(percent_text(share) + " of " + std::string(metric.label));
  }
  if (parts.empty()) return {};
  return "No sample could place " + list_of(parts) + ", which shows as `<not sampled>`." +
         (find_metric(run, MetricRole::kCpuTime)
              ? " Where the kernel's ticks miss a thread or keep step with it, -e "
                "REALTIME can place its time."
              : "");
}

// MPI may look for devices by itself, which is no use of one.
std::string gpu_notice(const Run& run) {
  const CallTree& tree = run.tree();
  const Metric* calls = find_metric(run, MetricRole::kGpuCalls);
  if ((calls && calls->has_cost) || !run.facts().is_timed) return {};
  ByConstruct<bool> is_driver;
  for (const Construct& construct : tree.constructs()) is_driver.add(roles::drives_gpu(construct.module));
  const auto is_use = [&](const Node& node) {
    return is_driver[node.construct] && node.activity != Activity::kMpi &&
           node.activity != Activity::kBackground;
  };
  if (tree.outermost(is_use).empty()) return {};
  return calls ? "The program used a GPU's library, but no work of a GPU was recorded. OpenCL needs a loader "
                 "that "
                 "takes layers, such as ocl-icd 2.3."
               : "The program used a GPU's library. Measure with -e GPU to see its kernels and copies.";
}

// What the ledgers show of the time that no call path has.
std::vector<std::string> ledger_notices(const Run& run) {
  const std::vector<JobMeasure> measures = summarise_job(run);
  const auto seconds = [&](std::string_view key) {
    const auto measure = std::ranges::find(measures, key, &JobMeasure::key);
    return measure == measures.end() ? 0 : measure->statistics.mean;
  };
  double in_paths = 0;
  double total = 0;
  for (const JobMeasure& measure : measures) {
    if (!measure.share) continue;
    total += measure.statistics.mean;
    if (!measure.is_remainder) in_paths += measure.statistics.mean;
  }
  const auto percent = [&](std::string_view key) {
    return percent_text(seconds(key) / total) + " of the threads' time";
  };

  std::vector<std::string> all;
  if (const double paused = seconds(kPausedKey); paused > 0.01 * total)
    all.push_back("Measuring was paused for " + percent_text(paused / (paused + total)) +
                  " of the threads' time, which is in no cost or share.");
  const double wall =
      run.job().wall_seconds().value_or(0) * total / std::max(total + seconds(kPausedKey), 1e-9);
  const Metric* clock = clock_for(run, Activity::kWork);
  if (wall < 1 || (clock && clock->role == MetricRole::kWallTime) ||
      (!clock && !find_metric(run, MetricRole::kCpuTime)))
    return all;
  if (seconds(kCoreWaitKey) > 0.25 * total) {
    all.push_back("For " + percent(kCoreWaitKey) +
                  " they were waiting for a core, which CPUTIME does not see." +
                  (run.job().ranks.size() > 1 ? " Ranks that share cores also wait longer in MPI." : ""));
  }
  // A thread that waits for busy ones is no loss.
  if (in_paths > wall / 2) return all;
  if (seconds(kBlockedKey) > 0.25 * total) {
    all.push_back(
        "For " + percent(kBlockedKey) +
        " they were blocked, which CPUTIME does not see. Measure with -e REALTIME to find out where.");
  }
  if (seconds(kUnknownKey) > 0.25 * total) {
    all.push_back("Nothing is known of " + percent(kUnknownKey) +
                  ", but that CPUTIME did not see it. -e REALTIME sees all of it.");
  }
  return all;
}

std::string helpers_notice(const Run& run) {
  const Job& job = run.job();
  std::set<uint32_t> processes;
  size_t threads = 0;
  for (const ProfileId profile : job.helpers_left_out) {
    if (job.profiles[profile].is_in_helper) processes.insert(job.profiles[profile].process);
    threads += !job.profiles[profile].is_in_helper;
  }
  std::vector<std::string> parts;
  if (!processes.empty())
    parts.push_back(count_text(processes.size()) +
                    (processes.size() == 1 ? " helper process" : " helper processes"));
  if (threads > 0) parts.push_back(counted(threads, "thread") + " of MPI's own");
  if (parts.empty()) return {};
  double seconds = 0;
  for (const ProfileId profile : job.helpers_left_out) seconds += job.profiles[profile].ledger.running;
  return "Left out: " + list_of(parts) +
         (seconds >= 0.01 ? ", with " + seconds_text(seconds) + " of CPU time" : "") +
         ". `prof-report --helpers` shows them.";
}

}  // namespace

std::string uncounted_mpi_notice(const Run& run) {
  const Metric* clock = clock_for(run, Activity::kMpi);
  if (!find_metric(run, MetricRole::kMpiCalls) || counted_mpi_calls(run) || !clock) return {};
  const double seconds = cost_of(run, *clock, Activity::kMpi);
  if (seconds <= 0) return {};
  return "Samples show " + seconds_text(seconds) +
         " in MPI, but no MPI call was counted. If no other note says why, MPI is linked statically and "
         "needs Plumbline's MPI archive on the link line.";
}

std::vector<std::string> notices(const Run& run) {
  std::vector<std::string> all;
  for (const database::Note& note : run.facts().notes) all.push_back(note.text);
  for (const auto notice : {dropped_notice, partial_notice, uncounted_mpi_notice, multiplexed_notice,
                            unwinder_notice, no_lines_notice, unplaced_notice, gpu_notice})
    all.push_back(notice(run));
  std::ranges::move(ledger_notices(run), std::back_inserter(all));
  all.push_back(helpers_notice(run));
  std::erase(all, "");
  return all;
}

}  // namespace plumbline::report
