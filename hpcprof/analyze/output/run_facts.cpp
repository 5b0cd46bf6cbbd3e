#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <csignal>
#include <cstring>

#include "hpcprof/analyze/output/writers.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/sorting.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

using database::ProcessRecord;
using database::RunFacts;
using Ending = ProcessRecord::Ending;
using Kind = database::Note::Kind;

std::string ranks_as_subject(std::span<const uint32_t> sorted) {
  return capitalised(ranks_text(std::vector<int64_t>(sorted.begin(), sorted.end())));
}

void note_other_runs(const Input& input, RunFacts& run) {
  if (input.runs.size() == 1) return;
  std::vector<std::string> others(input.runs.rbegin(), input.runs.rend());
  std::erase(others, input.runs[input.run - 1]);
  run.notes.push_back({Kind::kOtherRuns, "The measurements hold " + counted(input.runs.size(), "run") +
                                             ". This is " +
                                             (input.run == input.runs.size() ? "the newest, " : "") + "run " +
                                             input.runs[input.run - 1] + "; --run picks " +
                                             (others.size() > 1 ? "one of " : "") + list_of(others) + "."});
}

void note_missing_ranks(std::span<const ProcessRecord> processes, RunFacts& run) {
  std::vector<bool> is_present(run.ranks);
  std::map<uint32_t, size_t> ranks_by_host;
  for (const ProcessRecord& process : processes) {
    if (!process.is_rank() || is_present[process.rank]) continue;
    is_present[process.rank] = true;
    ++ranks_by_host[process.host];
  }
  for (uint32_t rank = 0; rank < run.ranks && run.process_fraction == 1; ++rank) {
    if (!is_present[rank]) run.missing_ranks.push_back(rank);
  }
  if (run.missing_ranks.empty()) return;

  std::string text = ranks_as_subject(run.missing_ranks) + " of " + std::to_string(run.ranks) +
                     (run.missing_ranks.size() == 1 ? " is" : " are") + " missing from the measurements.";
  const auto is_as_few = [&](const auto& host) { return host.second <= run.missing_ranks.size(); };
  if (std::ranges::any_of(ranks_by_host, is_as_few)) {
    text +=
        " That may be whole nodes: if each node wrote to its own disk, collect their folders and name them "
        "all.";
  }
  run.notes.push_back({Kind::kMissing, text});
}

// A note for each way to end badly, with all the ranks that ended so.
void note_unfinished(std::span<const ProcessRecord> processes, std::span<const ImageFacts> images,
                     RunFacts& run) {
  struct Affected {
    std::vector<uint32_t> ranks;
    std::vector<std::string> pids;
  };
  // When the process that the user started has ended by itself, if it has.
  uint64_t last_exit = 0;
  const ProcessRecord first = std::ranges::min(processes, {}, &ProcessRecord::start_time);
  for (const ProcessRecord& process : processes) {
    if (process.pid == first.pid && process.ending == Ending::kExited && process.end_code == 0)
      last_exit = process.end_time;
  }
  std::map<std::string, Affected> by_ending;
  for (size_t i = 0; i < processes.size(); ++i) {
    const ProcessRecord& process = processes[i];
    if (process.role != ProcessRole::kProgram || process.ending == Ending::kExited ||
        process.ending == Ending::kExec || process.ending == Ending::kGone || process.ending == Ending::kLeft)
      continue;
    // That is how a pool of workers is shut down.
    const bool is_stopped =
        process.ending == Ending::kSignal && process.end_code == SIGTERM && !process.is_rank();
    if (is_stopped && process.end_time <= last_exit) continue;
    std::string ending = process.ending == Ending::kRunning  ? "still running"
                         : process.ending == Ending::kKilled ? "killed"
                         : process.ending == Ending::kSignal
                             ? "killed by signal " + std::to_string(process.end_code) + " (" +
                                   strsignal(process.end_code) + ")"
                             : "killed, or still running on another host";
    const bool lags = process.ending != Ending::kSignal && (images[i].flags & measurement::kCheckpointed);
    ending += lags ? "; what was sampled is here, but for the last few seconds."
                   : "; what was sampled until then is here.";
    if (process.is_rank()) {
      by_ending[ending].ranks.push_back(process.rank);
      (process.ending == Ending::kRunning ? run.running_ranks : run.killed_ranks).push_back(process.rank);
    } else {
      by_ending[ending].pids.push_back(std::to_string(process.pid));
    }
  }
  sort_uniquely(run.running_ranks);
  sort_uniquely(run.killed_ranks);
  for (auto& [ending, affected] : by_ending) {
    sort_uniquely(affected.ranks);
    const bool is_one = affected.ranks.size() + affected.pids.size() == 1;
    const std::string who = affected.ranks.empty()
                                ? (is_one ? "Process " : "Processes ") + list_of(affected.pids)
                                : ranks_as_subject(affected.ranks);
    run.notes.push_back({Kind::kUnfinished, (who + (is_one ? " was " : " were ")).append(ending)});
  }
}

void note_damage(const Input& input, std::span<const ProcessRecord> processes,
                 std::span<const ImageFacts> images, RunFacts& run) {
  std::map<std::string_view, std::vector<std::string>> files_by_damage;
  for (size_t i = 0; i < processes.size(); ++i) {
    if (!processes[i].is_damaged) continue;
    const std::string name = to_utf8(std::filesystem::path(input.files[i].path).filename().native());
    run.damaged_files.push_back(name);
    if (processes[i].is_rank()) run.damaged_ranks.push_back(processes[i].rank);
    const char* const damage = images[i].damage & measurement::kTruncated
                                   ? "Truncated, so only what comes before the cut is here: "
                               : images[i].damage & measurement::kBadCosts
                                   ? "Damaged, so costs are left out or do not add up: "
                                   : "Damaged, so some records are left out or have lost their call path: ";
    files_by_damage[damage].push_back(
        processes[i].is_rank() ? name + " (rank " + std::to_string(processes[i].rank) + ")" : name);
  }
  sort_uniquely(run.damaged_ranks);
  if (!input.unreadable.empty()) {
    files_by_damage[input.runs.size() == 1
                        ? "Empty, truncated or damaged from the start, and left out: "
                        : "Empty, truncated or damaged from the start, and perhaps of this run: "] =
        input.unreadable;
    run.damaged_files.insert(run.damaged_files.end(), input.unreadable.begin(), input.unreadable.end());
  }
  for (const auto& [damage, files] : files_by_damage)
    run.notes.push_back({Kind::kDamaged, std::string(damage) + list_of(files) + "."});
}

void note_measurement(const Measurements& measured, RunFacts& run) {
  if (const uint64_t count = measured.sums.unknown_records) {
    run.notes.push_back({Kind::kDamaged, "This Plumbline does not know the kind of " +
                                             counted(count, "record") +
                                             " in the measurements, so what they say is left out. Analyse "
                                             "them with the release that measured them."});
  }
  if (const uint64_t count = measured.sums.dropped_gpu_records) {
    run.notes.push_back(
        {Kind::kDamaged, "A GPU's driver dropped " + counted(count, "record") +
                             ", or left them without times, so some of its work is missing."});
  }
  for (const auto& [note, count] : measured.catalog.notes) {
    const bool is_general = count >= std::min<size_t>(measured.images.size(), std::max(run.ranks, 1U));
    run.notes.push_back(
        {Kind::kMeasurement, is_general ? note : note + " (In " + counted(count, "process") + ".)"});
  }
  for (size_t i = 0; i < run.metrics.size(); ++i) {
    const database::MetricFacts& metric = run.metrics[i];
    if (metric.sampled && metric.amount == 0 && !is_derived(measured.metric_roles[i]))
      run.notes.push_back({Kind::kMeasurement, metric.name + " delivered no samples."});
  }
}

void note_program(const Program& program, const Sources& sources, RunFacts& run) {
  for (const auto& [binary, problem] : program.problems) {
    run.missing_binaries.push_back(binary);
    run.notes.push_back({Kind::kBinary, problem});
  }
  const auto note = [&](Kind kind, const char* before, std::vector<std::string> items, const char* after) {
    constexpr size_t kMostNamed = 10;
    const std::string more =
        items.size() > kMostNamed ? " and " + count_text(items.size() - kMostNamed) + " more" : "";
    items.resize(std::min(items.size(), kMostNamed));
    if (!items.empty()) run.notes.push_back({kind, before + boost::join(items, ", ") + more + after});
  };
  note(Kind::kBinary, "Source that has changed since it was compiled is left out: ", sources.different,
       ". Its line numbers are those of the build. If you have that version, say where with -R.");
  note(
      Kind::kBinary,
      "Source that is newer than the binary, or than a script's run, may have been edited, and is left out: ",
      sources.newer,
      ". Its line numbers are those of the build. If it is only a copy, make that with `cp -a`, or run "
      "`prof-struct MEASUREMENTS` where it was built.");
  std::vector<std::string> folded;
  std::ranges::transform(program.folded, std::back_inserter(folded),
                         [](const std::string& name) { return to_utf8(short_name(name)); });
  note(Kind::kMeasurement,
       "Functions with identical code were folded into one by the compiler or linker: ", folded,
       ". The cost may be that of any of them, though the lines are those of the first. To tell them apart, "
       "build with -fno-ipa-icf and link without --icf.");
}

void note_timeline(const Clocks& clocks, const Unpaired& unpaired, RunFacts& run) {
  if (clocks.shifted_hosts > 0) {
    run.notes.push_back({Kind::kTimeline, "The hosts' wall clocks disagree, so the times of " +
                                              counted(clocks.shifted_hosts, "host") +
                                              " were shifted, by up to " +
                                              std::to_string(clocks.largest_shift / 1'000'000) + " ms."});
  }
  if (constexpr uint64_t kWorthTelling = 100'000; clocks.worst_inversion > kWorthTelling) {
    run.notes.push_back({Kind::kTimeline, "The hosts' clocks wander, so times on different hosts can be " +
                                              seconds_text(clocks.worst_inversion / 1e9) +
                                              " apart from the truth. Waits that are shorter are unsure."});
  }
  if (unpaired.sends + unpaired.receives > 0) {
    run.notes.push_back({Kind::kTimeline, "In the trace, " + counted(unpaired.sends, "send") + " and " +
                                              counted(unpaired.receives, "receive") + " are unpaired."});
  }
}

}  // namespace

RunFacts describe_run(const Input& input, const Results& results, const Unpaired& unpaired,
                      const Sources& sources) {
  const auto& [measured, unified, clocks, processes, profiles] = results;
  const Sums& sums = measured.sums;
  RunFacts run{.id = input.run,
               .command = measured.catalog.texts.at(processes.command),
               .start_time = processes.start_time,
               .end_time = processes.end_time,
               .process_fraction = sums.process_fraction,
               .dropped_samples = sums.dropped_samples,
               .checks_unwinder = (sums.flags & measurement::kChecksUnwinder) != 0,
               .unwinder_checks = sums.unwinder_checks,
               .unwinder_disagreements = sums.unwinder_disagreements,
               .unpaired_sends = unpaired.sends,
               .unpaired_receives = unpaired.receives,
               .is_trace_thinned = sums.has_thinned_trace != 0,
               .crashes = profiles.crashes,
               .metrics = measured.metrics,
               .regions = measured.regions,
               .hosts = processes.hosts,
               .compilers = unified.program.compilers};
  std::set<TextKey> processors;
  for (const ImageFacts& image : measured.images) {
    if (processors.insert(image.processor).second)
      run.processors.push_back(measured.catalog.texts.at(image.processor));
  }
  std::erase(run.processors, "");
  for (std::string_view rest = measured.catalog.texts.at(processes.settings); !rest.empty();)
    run.settings.emplace_back(take_line(rest));
  std::ranges::sort(run.settings);
  for (const TextKey key : processes.commands) run.commands.push_back(measured.catalog.texts.at(key));
  for (const auto& [profile, call] : profiles.added_costs) run.metrics[call.metric].amount += call.amount;
  if (sums.images_without_transfers == 0) run.bytes_transferred = sums.bytes_transferred;
  for (const ImageFacts& image : measured.images) {
    if (image.rank >= 0)
      run.ranks = std::max({run.ranks, image.ranks, static_cast<uint32_t>(image.rank) + 1});
  }

  note_other_runs(input, run);
  note_missing_ranks(processes.records, run);
  note_unfinished(processes.records, measured.images, run);
  note_damage(input, processes.records, measured.images, run);
  for (const std::string& note : input.notes) run.notes.push_back({Kind::kMeasurement, note});
  note_measurement(measured, run);
  note_program(unified.program, sources, run);
  note_timeline(clocks, unpaired, run);
  std::ranges::stable_sort(run.notes, {}, &database::Note::kind);
  return run;
}

}  // namespace plumbline::analyze
