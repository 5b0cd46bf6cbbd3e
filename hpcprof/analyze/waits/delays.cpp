// Traces each wait back to the work that caused it. A latecomer may be late because it had to wait itself,
// and that part is passed on to its own waits. So the calls are taken from the last to the first.
#include <boost/unordered/unordered_flat_map.hpp>

#include "hpcprof/analyze/waits/graph.hpp"
#include "hpcprof/statistics/excess.hpp"

namespace plumbline::analyze::waits {
namespace {

// For each call in `by_end` that waits: when its thread was last in step with that of its cause.
PagedArray<uint64_t> find_last_meetings(const Graph& graph) {
  PagedArray<uint64_t> meetings(1, graph.by_end.size());
  boost::unordered_flat_map<std::pair<uint32_t, uint32_t>, uint64_t> of_pair;
  std::vector<uint64_t> in_collective;
  for (const Thread& thread : graph.threads) in_collective.push_back(thread.start);
  for (size_t i = 0; i < graph.by_end.size(); ++i) {
    const Call call = graph.calls[graph.by_end[i]];
    if (call.wait > 0) {
      const uint32_t other = graph.calls[call.cause].thread;
      const uint64_t direct = std::exchange(of_pair[std::minmax(call.thread, other)], call.end_of_wait());
      meetings.change(i) =
          std::min(std::max(direct, std::min(in_collective[call.thread], in_collective[other])), call.start);
    }
    if (call.is_collective) in_collective[call.thread] = call.end_of_wait();
  }
  return meetings;
}

// By call, for all threads.
struct Tallies {
  explicit Tallies(const Graph& graph)
      : waited_before(graph.threads.size()), changes_of_rate(graph.threads.size(), graph.calls.size()) {
    uint64_t sum = 0;
    for (CallId id = 0; id < graph.calls.size(); sum += graph.calls[id++].wait) waited_before.push_back(sum);
    waited_before.push_back(sum);
  }

  PagedArray<uint64_t> waited_before;
  PagedArray<double> changes_of_rate;  // On stepping back to the call.
};

class ThreadDelays {
 public:
  ThreadDelays(const Graph& graph, const Thread& its_thread, Tallies& tallies)
      : thread(its_thread),
        late(thread.samples.size()),
        early(thread.samples.size()),
        calls_(graph.calls),
        waited_before_(tallies.waited_before),
        changes_of_rate_(tallies.changes_of_rate),
        end_of_calls_left_(thread.end_of_calls) {}

  double waiting(uint64_t from, uint64_t until) const {
    return static_cast<double>(waited_until(until) - waited_until(from));
  }

  // Moves back by one call. Returns what each nanosecond of its wait costs, with what was passed on to it.
  double step_back() { return 1 + std::max(rate_ += changes_of_rate_[--end_of_calls_left_], 0.0); }

  // Spreads a cost over the waits between two times. False if none of them is left to be traced.
  bool pass_on(double cost, uint64_t from, uint64_t until) {
    const size_t first = first_waiting_after(from);
    const size_t end =
        std::min(first_that_is_not([&](const Call& call) { return call.start < until; }), end_of_calls_left_);
    if (first >= end || waited_before_[first] == waited_before_[end]) return false;
    const double rate = cost / static_cast<double>(waited_before_[end] - waited_before_[first]);
    changes_of_rate_.change(end - 1) += rate;
    if (first > thread.first_call) changes_of_rate_.change(first - 1) -= rate;
    return true;
  }

  void cover(Coverage& side, uint64_t from, uint64_t until, double times) const {
    side.add(thread.sample_at(from), thread.sample_at(until), times);
  }

  // Calls `visit(sample, times_late, times_early)` for the samples that count, and lie in no wait.
  template <class Visit>
  void for_each_sample(Visit visit) const {
    const std::vector<double> lates = late.counts(), earlies = early.counts();
    for (size_t i = 0; i < thread.samples.size(); ++i) {
      const Sample& sample = thread.samples[i];
      if (lates[i] + earlies[i] > 0 && waiting(sample.time, sample.time + 1) == 0)
        visit(sample, lates[i], earlies[i]);
    }
  }

  const Thread& thread;
  Coverage late;
  Coverage early;
  std::map<uint32_t, double> by_late_call;  // The delay that the thread itself caused, by context.

 private:
  size_t first_that_is_not(const auto& is_before) const {
    return calls_.partition_point(thread.first_call, thread.end_of_calls, last_found_, is_before);
  }

  size_t first_waiting_after(uint64_t time) const {
    return first_that_is_not([&](const Call& call) { return call.end_of_wait() <= time; });
  }

  uint64_t waited_until(uint64_t time) const {
    const size_t next = first_waiting_after(time);
    return waited_before_[next] +
           (next < thread.end_of_calls ? time - std::min(time, calls_[next].start) : 0);
  }

  const PagedArray<Call>& calls_;
  const PagedArray<uint64_t>& waited_before_;
  PagedArray<double>& changes_of_rate_;
  size_t end_of_calls_left_;
  mutable size_t last_found_ = 0;
  double rate_ = 0;
};

void trace_wait(const Graph& graph, const Call& call, uint64_t meeting, double rate,
                std::vector<ThreadDelays>& threads) {
  const Call cause = graph.calls[call.cause];
  ThreadDelays& waiter = threads[call.thread];
  ThreadDelays& latecomer = threads[cause.thread];
  const auto wait = static_cast<double>(call.wait);
  const uint64_t arrival = call.end_of_wait();

  // In a chain, the latecomer waits at the same time, and answers only for what it does afterwards.
  double inherited = latecomer.waiting(call.start, arrival);
  const uint64_t since = inherited > 0 ? call.start : meeting;
  if (inherited == 0)
    inherited =
        std::clamp(latecomer.waiting(since, call.start) - waiter.waiting(since, call.start), 0.0, wait);
  if (inherited > 0 && !latecomer.pass_on(inherited * rate, since, arrival)) inherited = 0;

  latecomer.by_late_call[cause.context] += (wait - inherited) * rate;
  latecomer.cover(latecomer.late, since, arrival, rate);
  waiter.cover(waiter.early, since, call.start, rate);
}

}  // namespace

void add_delays(const Graph& graph, std::vector<Cost>& costs) {
  const PagedArray<uint64_t> meetings = find_last_meetings(graph);
  Tallies tallies(graph);
  std::vector<ThreadDelays> threads;
  threads.reserve(graph.threads.size());
  for (const Thread& thread : graph.threads) threads.emplace_back(graph, thread, tallies);
  for (size_t i = graph.by_end.size(); i-- > 0;) {
    const Call call = graph.calls[graph.by_end[i]];
    const double rate = threads[call.thread].step_back();
    if (call.wait > 0) trace_wait(graph, call, meetings[i], rate, threads);
  }

  double delay = 0;
  std::vector<Excess> functions(graph.contexts.size());
  for (const ThreadDelays& each : threads) {
    for (const auto& [context, cost] : each.by_late_call) delay += cost;
    each.for_each_sample([&](const Sample& sample, double late, double early) {
      functions[graph.contexts[sample.context].function].add(sample.weight, late, early);
    });
  }
  const std::vector<double> shares = blamed_shares(functions, delay);
  double explained = 0;
  for (const ThreadDelays& each : threads) {
    each.for_each_sample([&](const Sample& sample, double late, double) {
      const double cost = sample.weight * late * shares[graph.contexts[sample.context].function];
      if (cost > 0) costs.push_back({each.thread.profile, sample.context, MetricRole::kDelay, cost});
      explained += cost;
    });
  }
  // What no sample explains goes to the call that came late.
  for (const ThreadDelays& each : threads) {
    for (const auto& [context, cost] : each.by_late_call) {
      if (cost > 0)
        costs.push_back({each.thread.profile, context, MetricRole::kDelay, cost * (1 - explained / delay)});
    }
  }
}

}  // namespace plumbline::analyze::waits
