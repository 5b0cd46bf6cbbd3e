#include "hpcprof/query/heap.hpp"

#include <set>

namespace plumbline::report {

std::vector<HeapStep> heap_over_time(const Run& run, size_t steps, const HeapVisitor& visit) {
  const database::Facts& facts = run.facts();
  const database::Rows<database::HeapRecord> histories(facts);
  if (histories.is_empty()) return {};
  const auto age = [&](uint64_t time) { return database::seconds_between(facts.start_time, time); };
  const double from = run.selection().from.value_or(0);
  const double length =
      (std::min(run.selection().until.value_or(HUGE_VAL), age(facts.end_time)) - from) / steps;
  if (length <= 0) return {};
  std::vector<HeapStep> result;
  for (size_t i = 0; i < steps; ++i) result.push_back({from + i * length, from + (i + 1) * length});

  const Job& job = run.job();
  std::set<uint32_t> processes;
  for (const ProfileId id : job.selected) processes.insert(job.profiles[id].process);
  for (const ProfileId id : job.profiles.ids()) {
    const uint32_t process = job.profiles[id].process;
    if (processes.erase(process) == 0) continue;
    const std::vector<database::HeapRecord> history = histories[id];
    const uint64_t end_time = facts.processes[process].end_time;
    std::vector<double> most(steps);
    for (size_t i = 0; i < history.size(); ++i) {
      const uint64_t until = i + 1 < history.size() ? std::min(history[i + 1].time, end_time) : end_time;
      const double first = std::floor((age(history[i].time) - from) / length);
      const double end = history[i].time < until ? std::min<double>((age(until) - from) / length, steps) : 0;
      for (size_t step = std::max(first, 0.0); step < end; ++step)
        most[step] = std::max<double>(most[step], history[i].bytes);
    }
    if (visit) visit(id, most);
    for (size_t step = 0; step < steps; ++step) {
      result[step].bytes += most[step];
      result[step].most_bytes = std::max(result[step].most_bytes, most[step]);
    }
  }
  return result;
}

}  // namespace plumbline::report
