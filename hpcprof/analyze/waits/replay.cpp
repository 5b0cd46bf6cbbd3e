// Runs the calls again, with the same work between them. Each ends as soon as those that it needs have begun.
#include "hpcprof/analyze/waits/graph.hpp"

namespace plumbline::analyze::waits {
namespace {

class Replay {
 public:
  explicit Replay(const Graph& graph)
      : graph_(graph),
        starts_(graph.calls.size()),
        latest_(graph.awaited.size()),
        gains_(graph.threads.size()) {
    for (const Thread& thread : graph.threads) {
      const auto first =
          std::ranges::lower_bound(graph.dependencies, CallId{thread.first_call}, {}, &Dependency::waiter);
      next_dependencies_.push_back(first - graph.dependencies.begin());
    }
    for (const CallId id : graph.by_end) run(id);
  }

  uint64_t end_of(size_t thread) const { return graph_.threads[thread].end - gains_[thread]; }

 private:
  // A call that has not run yet is ahead by what its thread has gained so far.
  uint64_t start_of(CallId id) const {
    return starts_[id] != 0 ? starts_[id] : graph_.calls[id].start - gains_[graph_.calls[id].thread];
  }

  // Each member of an operation needs those before some place, so the running maximum is kept for the next.
  uint64_t latest_start(const Dependency& dependency) {
    uint32_t known = dependency.last;
    while (known > dependency.first && latest_[known] == 0) --known;
    for (uint32_t i = known; i <= dependency.last; ++i) {
      if (latest_[i] == 0) latest_[i] = std::max(start_of(graph_.awaited[i]), i > known ? latest_[i - 1] : 0);
    }
    return latest_[dependency.last];
  }

  void run(CallId id) {
    const Call& call = graph_.calls[id];
    uint64_t end = starts_[id] = start_of(id);
    size_t& next = next_dependencies_[call.thread];
    for (; next < graph_.dependencies.size() && graph_.dependencies[next].waiter == id; ++next)
      end = std::max(end, latest_start(graph_.dependencies[next]));
    gains_[call.thread] = call.end - std::min(end, call.end);
  }

  const Graph& graph_;
  IdVector<CallId, uint64_t> starts_;  // 0 until the call has run.
  std::vector<uint64_t> latest_;       // As Graph::awaited.
  std::vector<uint64_t> gains_;        // These two are by thread.
  std::vector<size_t> next_dependencies_;
};

}  // namespace

double replay_on_instant_network(const Graph& graph) {
  const Replay replay(graph);
  uint64_t start = UINT64_MAX, end = 0, ideal_end = 0;
  for (size_t i = 0; i < graph.threads.size(); ++i) {
    start = std::min(start, graph.threads[i].start);
    end = std::max(end, graph.threads[i].end);
    ideal_end = std::max(ideal_end, replay.end_of(i));
  }
  return end > start ? static_cast<double>(ideal_end - start) / static_cast<double>(end - start) : 1;
}

}  // namespace plumbline::analyze::waits
