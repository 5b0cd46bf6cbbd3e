// The short lists: waits, regions, files and processes, and the heap over time.
#include "hpcprof/query/files.hpp"
#include "hpcprof/query/heap.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/processes.hpp"
#include "hpcprof/query/regions.hpp"
#include "hpcprof/query/waits.hpp"
#include "hpcprof/viewer/data/breakdown.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostRegions = 4'000;
constexpr size_t kMostFiles = 500;
constexpr size_t kMostProcesses = 2'500;
constexpr size_t kHeapSteps = 400;
constexpr size_t kMostHeapValues = 50'000;

template <class Item>
std::string keep_first(std::vector<Item>& items, size_t most, const std::string& plural) {
  if (items.size() <= most) return "";
  const size_t all = items.size();
  items.resize(most);
  return "Only the first " + count_text(most) + " of " + count_text(all) + " " + plural + " are listed.";
}

}  // namespace

json::value waits_part(const Contents& contents) {
  Waits waits;
  waits.is_mpi_exact = find_metric(contents.run, MetricRole::kDelay) != nullptr;
  add_sampled_waits(contents.run, waits);
  const auto describe = [&](const ByNode<double>& seconds) {
    std::map<uint32_t, double> sums;
    for (const NodeId node : seconds.ids()) {
      if (seconds[node] > 0) sums[contents.excerpt.node_number(node)] += seconds[node];
    }
    return array_of(sums, [](const auto& sum) { return json::array{sum.first, number(sum.second)}; });
  };
  return json::object{{"waiting", describe(waits.waiting)}, {"causes", describe(waits.causes)}};
}

json::value regions_part(const Contents& contents) {
  const Excerpt& excerpt = contents.excerpt;
  const auto describe = [&](const RegionCost& region) {
    json::array nodes;
    for (const NodeId node : region.nodes) {
      if (excerpt.has(node)) nodes.push_back(excerpt.node_number(node));
    }
    return json::object{{"name", text(region.name, kLongestName)},
                        {"depth", region.depth},
                        {"nodes", std::move(nodes)},
                        {"inclusive", number(region.inclusive)},
                        {"exclusive", number(region.exclusive)},
                        {"min", number(region.over_ranks.min)},
                        {"mean", number(region.over_ranks.mean)},
                        {"max", number(region.over_ranks.max)},
                        {"visits", region.visits ? json::value(*region.visits) : nullptr},
                        {"wall", region.wall ? number(region.wall->mean) : nullptr},
                        {"mpiShare", number(region.mpi_share)}};
  };
  // An older database has only totals, and those of no part of a thread.
  const bool has_totals = !database::Rows<database::RegionRecord>(contents.run.facts()).is_empty();
  std::string omitted;
  json::array lists = array_of(excerpt.metrics(), [&](const Metric* metric) {
    if (has_totals && (contents.run.selection().cuts_profiles() || !metric->terms.empty()))
      return json::array();
    std::vector<RegionCost> regions = region_costs(excerpt.run, *metric).nested;
    omitted = keep_first(regions, excerpt.rows_for_metric(kMostRegions), "regions");
    return array_of(regions, describe);
  });
  return json::object{{"lists", std::move(lists)}, {"areInTree", !has_totals}, {"omitted", omitted}};
}

json::value files_part(const Contents& contents) {
  constexpr double FileCosts::*kColumns[] = {&FileCosts::calls, &FileCosts::bytes_read,
                                             &FileCosts::bytes_written, &FileCosts::seconds};
  Breakdown<std::string> breakdown(contents);
  const auto add = [&](std::string_view path, ProfileId profile, ContextIndex context,
                       double FileCosts::*field, double amount) {
    breakdown.add(std::string(path), profile, context, std::ranges::find(kColumns, field) - kColumns, amount);
  };
  std::vector<FileCosts> files = costs_by_file(contents.run, add).value_or(std::vector<FileCosts>());
  const std::string omitted = keep_first(files, kMostFiles, "files");
  const auto describe = [&](const FileCosts& file) {
    return json::object{{"path", text(file.path)},
                        {"node", contents.excerpt.node_number(file.node)},
                        {"totals", array_of(kColumns, [&](auto field) { return number(file.*field); })},
                        {"parts", breakdown.of(file.path)}};
  };
  return json::object{{"list", array_of(files, describe)}, {"omitted", omitted}};
}

json::value processes_part(const Contents& contents) {
  std::vector<Process> processes = list_processes(contents.run);
  const std::string omitted = keep_first(processes, kMostProcesses, "processes");
  const auto describe = [&](const Process& process) {
    json::array groups;
    for (const ProfileId profile : process.profiles) {
      if (contents.cells.ranks_in_group() == 0) groups.push_back(contents.cells.group_of(profile));
    }
    return json::object{{"pid", process.pid ? json::value(*process.pid) : nullptr},
                        {"rank", process.rank ? json::value(*process.rank) : nullptr},
                        {"host", text(process.host)},
                        {"command", text(process.command, 300)},
                        {"threads", process.profiles.size()},
                        {"groups", std::move(groups)},
                        {"start", number(process.start)},
                        {"end", number(process.end)},
                        {"peakMemory", number(process.peak_resident_bytes)}};
  };
  return json::object{{"list", array_of(processes, describe)}, {"omitted", omitted}};
}

json::value heap_part(const Contents& contents) {
  const Run& run = contents.run;
  const bool has_each =
      run.job().processes().size() * kHeapSteps <= kMostHeapValues && contents.cells.ranks_in_group() == 0;
  json::array processes;
  const auto add = [&](ProfileId profile, std::span<const double> bytes) {
    if (!has_each) return;
    const uint32_t pid = run.facts().processes[run.job().profiles[profile].process].pid;
    processes.push_back({{"pid", pid},
                         {"rank", run.job().profiles[profile].rank.value_or(0)},
                         {"bytes", array_of(bytes, [](double value) { return number(value); })}});
  };
  const std::vector<HeapStep> steps = heap_over_time(run, kHeapSteps, add);
  return json::object{{"from", steps.empty() ? 0 : steps.front().from},
                      {"until", steps.empty() ? 0 : steps.back().until},
                      {"sum", array_of(steps, [](const HeapStep& step) { return number(step.bytes); })},
                      {"most", array_of(steps, [](const HeapStep& step) { return number(step.most_bytes); })},
                      {"processes", has_each ? json::value(std::move(processes)) : nullptr}};
}

}  // namespace plumbline::report::viewer
