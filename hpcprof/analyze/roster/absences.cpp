#include "hpcprof/analyze/roster/absences.hpp"

#include <algorithm>
#include <cstring>

#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

using database::ProcessRecord;
using database::RunFacts;
using Ending = ProcessRecord::Ending;
using Kind = database::Note::Kind;

bool is_rank(const ProcessRecord& process) {
  return process.role == ProcessRole::kProgram && process.rank >= 0;
}

void sort_uniquely(std::vector<uint32_t>& ranks) {
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
}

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
    if (!is_rank(process) || is_present[process.rank]) continue;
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
  struct Victims {
    std::vector<uint32_t> ranks;
    std::vector<std::string> pids;
  };
  std::map<std::string, Victims> fates;
  for (size_t i = 0; i < processes.size(); ++i) {
    const ProcessRecord& process = processes[i];
    if (process.role != ProcessRole::kProgram || process.ending == Ending::kExited ||
        process.ending == Ending::kExec)
      continue;
    std::string fate = process.ending == Ending::kRunning  ? "still running"
                       : process.ending == Ending::kKilled ? "killed"
                       : process.ending == Ending::kSignal
                           ? "killed by signal " + std::to_string(process.end_code) + " (" +
                                 strsignal(process.end_code) + ")"
                           : "killed, or still running on another host";
    const bool lags = process.ending != Ending::kSignal && (images[i].flags & measurement::kCheckpointed);
    fate += lags ? "; what was sampled is here, but for the last few seconds."
                 : "; what was sampled until then is here.";
    if (is_rank(process)) {
      fates[fate].ranks.push_back(process.rank);
      (process.ending == Ending::kRunning ? run.running_ranks : run.killed_ranks).push_back(process.rank);
    } else {
      fates[fate].pids.push_back(std::to_string(process.pid));
    }
  }
  sort_uniquely(run.running_ranks);
  sort_uniquely(run.killed_ranks);
  for (auto& [fate, victims] : fates) {
    sort_uniquely(victims.ranks);
    const bool is_one = victims.ranks.size() + victims.pids.size() == 1;
    const std::string who = victims.ranks.empty()
                                ? (is_one ? "Process " : "Processes ") + list_of(victims.pids)
                                : ranks_as_subject(victims.ranks);
    run.notes.push_back({Kind::kUnfinished, (who + (is_one ? " was " : " were ")).append(fate)});
  }
}

void note_damage(const Input& input, std::span<const ProcessRecord> processes,
                 std::span<const ImageFacts> images, RunFacts& run) {
  std::map<std::string_view, std::vector<std::string>> files_by_harm;
  for (size_t i = 0; i < processes.size(); ++i) {
    if (!processes[i].is_damaged) continue;
    const std::string name = to_utf8(std::filesystem::path(input.files[i].path).filename().native());
    run.damaged_files.push_back(name);
    if (is_rank(processes[i])) run.damaged_ranks.push_back(processes[i].rank);
    const char* const harm = images[i].damage & measurement::kTruncated
                                 ? "Truncated, so only what comes before the cut is here: "
                             : images[i].damage & measurement::kBadCosts
                                 ? "Damaged, so costs are left out or do not add up: "
                                 : "Damaged, so some records are left out or have lost their call path: ";
    files_by_harm[harm].push_back(
        is_rank(processes[i]) ? name + " (rank " + std::to_string(processes[i].rank) + ")" : name);
  }
  sort_uniquely(run.damaged_ranks);
  if (!input.unreadable.empty()) {
    files_by_harm[input.runs.size() == 1
                      ? "Empty, truncated or damaged from the start, and left out: "
                      : "Empty, truncated or damaged from the start, and perhaps of this run: "] =
        input.unreadable;
    run.damaged_files.insert(run.damaged_files.end(), input.unreadable.begin(), input.unreadable.end());
  }
  for (const auto& [harm, files] : files_by_harm)
    run.notes.push_back({Kind::kDamaged, std::string(harm) + list_of(files) + "."});
}

void note_measurement(const Harvest& harvest, RunFacts& run) {
  for (const auto& [note, count] : harvest.catalog.notes) {
    const bool is_general = count >= std::min<size_t>(harvest.images.size(), std::max(run.ranks, 1U));
    run.notes.push_back(
        {Kind::kMeasurement, is_general ? note : note + " (In " + counted(count, "process") + ".)"});
  }
  for (const database::MetricFacts& metric : run.metrics) {
    if (metric.sampled && metric.amount == 0)
      run.notes.push_back({Kind::kMeasurement, metric.name + " delivered no samples."});
  }
}

}  // namespace

void note_absences(const Input& input, const Harvest& harvest, std::span<const ProcessRecord> processes,
                   RunFacts& run) {
  run.id = input.run;
  run.process_fraction = harvest.sums.process_fraction;
  run.dropped_samples = harvest.sums.dropped_samples;
  run.unwinder_checks = harvest.sums.unwinder_checks;
  run.unwinder_disagreements = harvest.sums.unwinder_disagreements;
  for (const ImageFacts& image : harvest.images) {
    run.checks_unwinder |= (image.flags & measurement::kChecksUnwinder) != 0;
    if (image.rank >= 0)
      run.ranks = std::max({run.ranks, image.ranks, static_cast<uint32_t>(image.rank) + 1});
  }
  note_other_runs(input, run);
  note_missing_ranks(processes, run);
  note_unfinished(processes, harvest.images, run);
  note_damage(input, processes, harvest.images, run);
  for (const std::string& note : input.notes) run.notes.push_back({Kind::kMeasurement, note});
  note_measurement(harvest, run);
  std::ranges::stable_sort(run.notes, {}, &database::Note::kind);
}

}  // namespace plumbline::analyze
