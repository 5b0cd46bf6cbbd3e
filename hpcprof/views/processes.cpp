#include "hpcprof/query/processes.hpp"

#include "hpcprof/views/metric_columns.hpp"

namespace plumbline::report {
namespace {

struct NamedThread {
  ProfileId id;
  const Process* process;
  std::string name;
};

Table thread_table(const Request& request, const std::vector<Process>& processes, const ByProfile& costs,
                   bool& is_whole) {
  const Run& run = request.run;
  std::vector<NamedThread> threads;
  for (const Process& process : processes) {
    for (const ProfileId id : process.profiles) {
      if (std::string name = run.thread_name(id); !name.empty())
        threads.push_back({id, &process, std::move(name)});
    }
  }
  std::ranges::stable_sort(threads, std::greater(),
                           [&](const NamedThread& thread) { return costs[thread.id]; });
  is_whole &= keep_top(threads, request);
  TableBuilder table("threads", "Threads that the program named", threads);
  add_cost_columns(table, request, "cost", std::string(request.metric.label),
                   [&](const NamedThread& thread) { return costs[thread.id]; });
  return table.data("pid", [](const NamedThread& thread) { return thread.process->pid; })
      .column("rank", "Rank", Style::kCount, [](const NamedThread& thread) { return thread.process->rank; })
      .column("thread", "Thread", Style::kCount,
              [&](const NamedThread& thread) { return run.job().profiles[thread.id].thread_id; })
      .column("name", "Name", Style::kText, &NamedThread::name)
      .take();
}

}  // namespace

Document processes_view(const Request& request) {
  const Run& run = request.run;
  PerMetric costs([&](const Metric& metric) { return run.by_profile(metric, kRoot); });
  const auto cost = [&](const Metric& metric, const Process& process) {
    return Statistics::of(values_of(process.profiles, costs[metric])).sum;
  };
  const Metric* clock = request.metric.unit == Metric::Unit::kSeconds ? &request.metric : work_clock(run);
  const bool is_cut = run.selection().cuts_profiles();

  std::vector<Process> all = list_processes(run);
  std::ranges::stable_sort(all, std::greater(),
                           [&](const Process& process) { return cost(request.metric, process); });
  std::vector<Process> shown = all;
  bool is_whole = keep_top(shown, request);

  TableBuilder table("rows", title_for("Processes", request), shown);
  add_cost_columns(table, request, "cost", std::string(request.metric.label),
                   [&](const Process& process) { return cost(request.metric, process); });
  table.data("seconds", [&](const Process& process) { return clock ? Cell(cost(*clock, process)) : Cell(); })
      .column("start", "Start", Style::kSeconds, &Process::start)
      .column("wall_seconds", "Wall time", Style::kSeconds,
              [&](const Process& process) {
                return process.end && !is_cut ? Cell(*process.end - *process.start) : Cell();
              })
      .column("peak_memory", "Peak memory", Style::kBytes,
              [&](const Process& process) { return is_cut ? std::nullopt : process.peak_resident_bytes; })
      .column("threads", "Threads", Style::kCount,
              [&](const Process& process) { return request.run.job().count_threads(process.profiles); })
      .column("rank", "Rank", Style::kCount, &Process::rank)
      .data("pid", &Process::pid)
      .shown("Pid", Style::kText,
             [](const Process& process) { return process.pid ? std::to_string(*process.pid) : ""; })
      .column("host", run.facts().hosts.size() > 1 ? "Host" : "", Style::kText, &Process::host);
  add_further_columns(table, request, cost);
  Document document = start_document(request);
  document.add(table.column("command", "Command", Style::kText, &Process::command).take());
  document.add(thread_table(request, all, costs[request.metric], is_whole));
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report
