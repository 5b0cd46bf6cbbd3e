// Goes back from the thread that ends last. At each wait, it moves to the thread that was waited for.
#include "hpcprof/analyze/waits/graph.hpp"
#include "hpcprof/statistics/excess.hpp"

namespace plumbline::analyze::waits {
namespace {

// One thread's part of the path. The time in calls is exact, and samples divide that between them.
class Part {
 public:
  explicit Part(const Thread& thread)
      : lowest_call(thread.end_of_calls), thread_(thread), on_path_(thread.samples.size()) {}

  void add_call(const Call& call) {
    in_calls_[call.context] += static_cast<double>(call.end - call.end_of_wait());
  }

  // `line` is where the time goes if no samples can be found for it.
  void add_work(uint64_t from, uint64_t until, uint32_t line) {
    if (from >= until) return;
    on_path_.add(thread_.sample_at(from), thread_.sample_at(until), 1);
    between_calls_[line] += static_cast<double>(until - from);
  }

  void charge(std::vector<Cost>& costs) const {
    const auto add = [&](uint32_t context, double time) {
      costs.push_back({thread_.profile, context, MetricRole::kCriticalPath, time});
    };
    for (const auto& [context, time] : in_calls_) add(context, time);

    const std::vector<double> counts = on_path_.counts();
    double exact = 0, sampled = 0;
    for (const auto& [line, time] : between_calls_) exact += time;
    for (size_t i = 0; i < thread_.samples.size(); ++i) sampled += counts[i] * thread_.samples[i].weight;
    const double scale = scale_to(exact, sampled);
    for (size_t i = 0; i < thread_.samples.size(); ++i) {
      if (counts[i] > 0) add(thread_.samples[i].context, scale * thread_.samples[i].weight);
    }
    for (const auto& [line, time] : between_calls_) add(line, time * (1 - scale * sampled / exact));
  }

  CallId lowest_call;  // That the path has passed through.

 private:
  const Thread& thread_;
  Coverage on_path_;
  std::map<uint32_t, double> in_calls_;
  std::map<uint32_t, double> between_calls_;
};

}  // namespace

PagedArray<database::CriticalRecord> add_critical_path(const Graph& graph, std::vector<Cost>& costs) {
  PagedArray<database::CriticalRecord> stretches(1);
  std::vector<Part> parts(graph.threads.begin(), graph.threads.end());
  const auto ends = [](const Thread& each) { return each.first_call < each.end_of_calls ? each.end : 0; };
  size_t thread = std::ranges::max_element(graph.threads, {}, ends) - graph.threads.begin();
  if (ends(graph.threads[thread]) == 0) return stretches;

  // The path has come back to `time`, at the start of the call `next`. It came to this thread at `until`.
  uint64_t time = graph.threads[thread].end, until = time;
  CallId next = graph.threads[thread].end_of_calls;
  const auto line_of = [&](CallId call) { return graph.contexts[graph.calls[call].context].parent; };
  const auto leave_thread = [&](uint64_t at) {
    stretches.push_back({std::min(at, until), until, graph.threads[thread].profile});
    until = std::min(at, until);
  };
  while (next > graph.threads[thread].first_call) {
    Part& part = parts[thread];
    const uint32_t line = line_of(std::min(next, graph.threads[thread].end_of_calls - 1));
    const Call call = graph.calls[part.lowest_call = --next];
    part.add_work(call.end, time, line);
    part.add_call(call);
    time = call.end_of_wait();
    // Clocks that disagree could lead round in a circle.
    if (call.wait == 0 || call.cause > parts[graph.calls[call.cause].thread].lowest_call) continue;
    leave_thread(time);
    next = call.cause;
    thread = graph.calls[next].thread;
  }
  parts[thread].add_work(graph.threads[thread].start, time, line_of(next));
  leave_thread(graph.threads[thread].start);
  for (const Part& part : parts) part.charge(costs);
  return stretches;
}

}  // namespace plumbline::analyze::waits
