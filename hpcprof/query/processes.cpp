#include "hpcprof/query/processes.hpp"

#include <map>

namespace plumbline::report {

std::vector<Process> list_processes(const Run& run) {
  const database::Facts& facts = run.facts();
  std::map<uint32_t, ProfileIds> by_image;
  for (const ProfileId id : run.job().selected) by_image[run.job().profiles[id].process].push_back(id);

  std::vector<Process> processes;
  if (!facts.is_timed) {
    for (const auto& [image, ids] : by_image)
      processes.push_back({.rank = run.job().profiles[ids.front()].rank, .profiles = ids});
    return processes;
  }

  std::vector<std::pair<uint32_t, ProfileIds>> images(by_image.begin(), by_image.end());
  std::ranges::stable_sort(images, {},
                           [&](const auto& image) { return facts.processes[image.first].start_time; });
  std::map<std::pair<uint32_t, uint32_t>, size_t> going_on;  // By host and pid, since pids are used again.
  for (const auto& [image, ids] : images) {
    const database::ProcessRecord& record = facts.processes[image];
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
  std::ranges::stable_sort(processes, {},
                           [](const Process& process) { return process.rank.value_or(UINT32_MAX); });
  return processes;
}

}  // namespace plumbline::report
