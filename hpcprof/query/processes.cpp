#include "hpcprof/query/processes.hpp"

#include <map>

namespace plumbline::report {

std::vector<Process> list_processes(const Run& run) {
  const database::Facts& facts = run.facts();
  const Job& job = run.job();
  ProfileIds by_image = job.selected;
  std::ranges::stable_sort(by_image, {}, [&](ProfileId id) {
    const uint32_t image = job.profiles[id].process;
    return std::pair(facts.is_timed ? facts.processes[image].start_time : 0, image);
  });
  std::vector<std::span<const ProfileId>> images;
  for (auto first = by_image.begin(), last = first; first != by_image.end(); first = last) {
    last = std::find_if(first, by_image.end(), [&](ProfileId id) {
      return job.profiles[id].process != job.profiles[*first].process;
    });
    images.emplace_back(first, last);
  }

  std::vector<Process> processes;
  processes.reserve(images.size());
  if (!facts.is_timed) {
    for (const auto ids : images)
      processes.push_back({.rank = job.profiles[ids.front()].rank, .profiles = {ids.begin(), ids.end()}});
    return processes;
  }

  std::map<std::pair<uint32_t, uint32_t>, size_t> going_on;  // By host and pid, since pids are used again.
  for (const auto ids : images) {
    const database::ProcessRecord& record = facts.processes[job.profiles[ids.front()].process];
    facts.require(record.host < facts.hosts.size() && record.command < facts.commands.size(), record.kTable);
    const auto [place, is_new] = going_on.try_emplace({record.host, record.pid}, processes.size());
    Process& process = is_new ? processes.emplace_back() : processes[place->second];
    if (record.ending != database::ProcessRecord::Ending::kExec) going_on.erase(place);

    process.pid = record.pid;
    if (record.is_rank()) process.rank = record.rank;
    process.host = facts.hosts[record.host];
    process.command = facts.commands[record.command];
    process.is_forked = record.is_forked;
    std::ranges::copy(ids, std::back_inserter(process.profiles));
    if (is_new) process.start = database::seconds_between(facts.start_time, record.start_time);
    process.end = database::seconds_between(facts.start_time, record.end_time);
    if (record.peak_resident_bytes > 0)
      process.peak_resident_bytes =
          std::max<double>(process.peak_resident_bytes.value_or(0), record.peak_resident_bytes);
  }
  const auto rank_of = [](const Process& process) { return process.rank.value_or(UINT32_MAX); };
  if (!std::ranges::is_sorted(processes, {}, rank_of)) std::ranges::stable_sort(processes, {}, rank_of);
  return processes;
}

}  // namespace plumbline::report
