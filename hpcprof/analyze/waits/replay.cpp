// Runs the calls again, with the same work between them. Each ends as soon as those that it needs have begun.
#include "hpcprof/analyze/waits/graph.hpp"

namespace plumbline::analyze::waits {
namespace {

class Replay {
 public:
  explicit Replay(const Graph& graph)
      : graph_(graph),
        dependencies_(graph.dependencies),
        starts_(graph.threads.size(), graph.calls.size()),
        latest_(graph.threads.size(), graph.members.size()),
        gains_(graph.threads.size()) {
    for (size_t i = 0; i < graph.by_end.size(); ++i) run(graph.by_end[i]);
  }

  uint64_t end_of(size_t thread) const { return graph_.threads[thread].end - gains_[thread]; }

 private:
  // A call that has not run yet is ahead by what its thread has gained so far.
  uint64_t start_of(CallId id) const {
    return starts_[id] != 0 ? starts_[id] : graph_.calls[id].start - gains_[graph_.calls[id].thread];
  }

  // Each member of an operation needs those before some place, so the running maximum is kept for the next.
  uint64_t latest_start(const Dependency& dependency) {
    const uint32_t first = dependency.first_member, end = dependency.end_of_members;
    if (first == end) return start_of(dependency.cause);
    uint32_t known = end;
    while (known > first && latest_[known - 1] == 0) --known;
    uint64_t latest = known > first ? latest_[known - 1] : 0;
    for (uint32_t i = known; i < end; ++i)
      latest_.change(i) = latest = std::max(latest, start_of(graph_.members[i]));
    return latest;
  }

  void run(CallId id) {
    const Call call = graph_.calls[id];
    uint64_t end = starts_.change(id) = call.start - gains_[call.thread];
    for (; !dependencies_.empty() && dependencies_.front().waiter == id; dependencies_.pop())
      end = std::max(end, latest_start(dependencies_.front()));
    gains_[call.thread] = call.end - std::min(end, call.end);
  }

  const Graph& graph_;
  Sequence<Dependency> dependencies_;
  PagedArray<uint64_t> starts_;  // By call; 0 until it has run.
  PagedArray<uint64_t> latest_;  // As Graph::members.
  std::vector<uint64_t> gains_;  // By thread.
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
