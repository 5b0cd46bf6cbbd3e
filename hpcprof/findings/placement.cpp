// Threads that are bound to fewer cores than they need, while others stand idle.
#include <set>

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/cores.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using CoreList = std::vector<int64_t>;

struct Crowd {
  double seconds = 0;  // That more cores would save.
  double queued = 0;   // Of the member that waits longest.
  CoreList cores;
  ProfileIds members;
  size_t idle_cores = 0;
};

// The threads of one host that run for a fair part of its time, by the cores that they may use.
std::map<CoreList, ProfileIds> busy_threads(const Search& search, const ProfileIds& threads) {
  const auto demand = [&](ProfileId id) { return search.job.profiles[id].ledger.running; };
  const double most = demand(std::ranges::max(threads, {}, demand));
  std::map<CoreList, ProfileIds> by_cores;
  for (const ProfileId id : threads) {
    if (demand(id) >= most / 10) by_cores[cores_of(search.run, id).allowed].push_back(id);
  }
  by_cores.erase(CoreList());
  return by_cores;
}

Crowd worst_crowd(const Search& search, const ProfileIds& threads) {
  const Job& job = search.job;
  const std::map<CoreList, ProfileIds> by_cores = busy_threads(search, threads);
  std::set<int64_t> allowed;
  size_t occupied = 0;
  for (const auto& [cores, members] : by_cores) {
    allowed.insert(cores.begin(), cores.end());
    occupied += std::min(cores.size(), job.lanes_of(members).size());
  }
  occupied = std::min(occupied, allowed.size());
  const size_t all = search.run.facts().usage[job.profiles[threads.front()].process].host_cores;
  if (all <= occupied) return {};

  Crowd worst;
  for (const auto& entry : by_cores) {
    Crowd crowd{.cores = entry.first, .idle_cores = all - occupied};
    for (const auto& [cores, members] : by_cores) {
      if (std::ranges::includes(crowd.cores, cores))
        crowd.members.insert(crowd.members.end(), members.begin(), members.end());
    }
    const size_t could_use =
        std::min(job.lanes_of(crowd.members).size(), crowd.cores.size() + crowd.idle_cores);
    const double gain = 1 - static_cast<double>(crowd.cores.size()) / static_cast<double>(could_use);
    for (const ProfileId id : crowd.members) {
      const database::Ledger& ledger = job.profiles[id].ledger;
      crowd.queued = std::max(crowd.queued, ledger.queued);
      crowd.seconds =
          std::max(crowd.seconds, std::min(ledger.queued, gain * (ledger.running + ledger.queued)));
    }
    if (crowd.seconds > worst.seconds) worst = std::move(crowd);
  }
  return worst;
}

std::string launchers_flag(LauncherKind launcher, const std::string& cores) {
  switch (launcher) {
    case LauncherKind::kOpenMpi: return "mpiexec --map-by slot:PE=" + cores + " --bind-to core";
    case LauncherKind::kHydra: return "mpiexec -bind-to core:" + cores;
    case LauncherKind::kSlurm: return "srun --cpus-per-task=" + cores + " --cpu-bind=cores";
    case LauncherKind::kPals: return "mpiexec --depth " + cores + " --cpu-bind depth";
    case LauncherKind::kFlux: return "flux run --cores-per-task=" + cores;
    default: return {};
  }
}

std::string advice_for(const Search& search, const Crowd& crowd) {
  const database::Facts& facts = search.run.facts();
  std::map<uint32_t, size_t> by_process;
  size_t threads = 0;
  for (const ProfileId id : crowd.members)
    threads = std::max(threads, ++by_process[search.job.profiles[id].process]);
  std::vector<std::string> bindings;
  std::ranges::copy_if(facts.settings, std::back_inserter(bindings), [](const std::string& setting) {
    return starts_with_any(setting, {"OMP_PLACES=", "OMP_PROC_BIND=", "GOMP_CPU_AFFINITY=", "KMP_AFFINITY="});
  });

  const std::string flag =
      launchers_flag(facts.usage[by_process.begin()->first].launcher, std::to_string(threads));
  std::string advice =
      flag.empty() ? "" : "Give each rank " + counted(threads, "core") + " of its own, with `" + flag + "`.";
  if (!bindings.empty())
    advice += (flag.empty() ? "Set" : " Also set") +
              (" OMP_PLACES=cores OMP_PROC_BIND=spread, in place of " + list_of(bindings) + ".");
  return advice.empty() ? "Widen or remove the binding, which taskset, numactl or the program itself has set."
                        : advice;
}

// A thread that has no core keeps all waiting that need it.
void mark_consequences(Search& search, bool has_finding) {
  double queued = 0, running = 0;
  for (const ProfileId id : search.job.selected) {
    queued += search.job.profiles[id].ledger.queued;
    running += search.job.profiles[id].ledger.running;
  }
  if (!has_finding && queued < running / 3) return;
  for (Finding& finding : search.findings) {
    using enum Finding::Kind;
    const bool is_waiting = finding.kind == kMpi || finding.kind == kLate || finding.kind == kLock;
    const bool is_by_wall_time = search.clock.role == MetricRole::kWallTime && finding.kind == kImbalance;
    if (!is_waiting && !is_by_wall_time) continue;
    if (!has_finding) {
      finding.observation += " Threads often wait for a core, which may explain some of this.";
      continue;
    }
    finding.observation += " The sharing of cores may explain this.";
    finding.advice = "Mend the placement first.";
    finding.standing = Finding::Standing::kConsequence;
  }
}

}  // namespace

void find_shared_cores(Search& search) {
  const Job& job = search.job;
  const database::Facts& facts = search.run.facts();
  const double least = std::max(kLeastShare * job.wall_seconds().value_or(0), search.least_seconds);
  // Which cores are idle is known only if all processes were measured.
  std::map<uint32_t, ProfileIds> by_host;
  for (const ProfileId id : job.selected) {
    if (job.profiles[id].ledger.queued >= least && facts.process_fraction == 1)
      by_host[job.profiles[id].host];
  }
  for (const ProfileId id : job.profiles.ids()) {
    if (const auto host = by_host.find(job.profiles[id].host); host != by_host.end())
      host->second.push_back(id);
  }

  Crowd worst;
  size_t hosts = 0;
  for (const auto& [host, threads] : by_host) {
    Crowd crowd = worst_crowd(search, threads);
    hosts += crowd.seconds >= least;
    if (crowd.seconds > worst.seconds) worst = std::move(crowd);
  }
  mark_consequences(search, hosts > 0);
  if (hosts == 0) return;

  std::vector<std::string> names;
  for (const ProfileId id : worst.members) names.push_back(search.run.profile_name(id));
  std::string observation =
      capitalised(list_of(names)) + " are bound to " + (worst.cores.size() == 1 ? "core " : "cores ") +
      ranges_text(worst.cores) + ", and wait for up to " + seconds_text(worst.queued) + " each, while " +
      counted(worst.idle_cores, "other core") + (worst.idle_cores == 1 ? " is" : " are") + " idle.";
  if (hosts > 1) observation += " It is so on " + counted(hosts, "host") + ".";
  ByNode<double> work = search.costs.exclusive;
  for (const NodeId node : work.ids()) work[node] *= search.tree[node].is_work();
  search.add(Finding::Kind::kPlacement, {search.main_cause(work).node, worst.seconds}, observation,
             advice_for(search, worst));
}

}  // namespace plumbline::report
