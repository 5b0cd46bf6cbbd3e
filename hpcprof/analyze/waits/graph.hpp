// The traced MPI calls of a whole run, and which of them could not end before another had begun.
#pragma once

#include <span>

#include "hpcprof/analyze/read/scratch.hpp"
#include "libcommon/support/id.hpp"

namespace plumbline::analyze::waits {

struct Sample {
  uint64_t time;
  uint64_t weight;
  uint32_t context;
};

// All times are on the run's clock, and each list is in order of time.
struct ThreadEvents {
  uint32_t profile = 0;
  uint64_t start = 0;  // From MPI_Init to MPI_Finalize.
  uint64_t end = 0;
  std::vector<database::CallRecord> calls;
  std::vector<CollectivePart> collectives;
  std::vector<Sample> samples;
};

// One end of a message: the start of the call that posted it, and the end of the one that completed it. If
// one call did both, one of the times may be 0.
struct TransferEnd {
  uint64_t profile;
  uint64_t posted;
  uint64_t completed;
};

struct Transfer {
  TransferEnd send;
  TransferEnd receive;
};

struct ContextFacts {
  uint32_t parent = 0;
  uint32_t function = 0;  // Numbers the call paths, whatever their lines and loops.
  bool is_probe = false;
};

enum class CallId : uint32_t {};  // A thread's calls are neighbours.

struct Call {
  uint64_t start;
  uint64_t end;
  uint32_t context;
  uint32_t thread;
  // The call whose start it waited for longest, for how long, and how.
  uint64_t wait = 0;
  CallId cause = kNo<CallId>;
  MetricRole kind{};
  bool is_collective = false;

  uint64_t end_of_wait() const { return start + wait; }
};

struct Thread {
  // The place of the first sample at or after a time.
  size_t sample_at(uint64_t time) const {
    return std::ranges::lower_bound(samples, time, {}, &Sample::time) - samples.begin();
  }

  uint32_t profile;
  uint64_t start;
  uint64_t end;
  uint32_t first_call;
  uint32_t end_of_calls;
  std::vector<Sample> samples;
};

// `waiter` needs a call to have begun, or else some members of a collective operation.
struct Dependency {
  CallId waiter;
  uint32_t first;  // These two are places in Graph::awaited.
  uint32_t last;
};

class Graph {
 public:
  // `events` are sorted by profile. Clocks may be wrong by `slack`.
  Graph(std::vector<ThreadEvents> events, std::span<const Transfer> transfers,
        std::span<const ContextFacts> its_contexts, uint64_t slack);

  std::span<const Call> calls_of(const Thread& thread) const {
    return {calls.data() + thread.first_call, calls.data() + thread.end_of_calls};
  }

  std::span<const ContextFacts> contexts;
  std::vector<Thread> threads;
  IdVector<CallId, Call> calls;
  std::vector<CallId> by_end;
  std::vector<Dependency> dependencies;  // By waiter.
  std::vector<CallId> awaited;           // The members of an operation are neighbours, by their start.

 private:
  CallId call_at(const Thread& thread, uint64_t time, bool is_its_end) const;
  std::pair<CallId, CallId> calls_of(const TransferEnd& end) const;
  void add_transfer(const Transfer& transfer);
  void add_collectives(std::span<const ThreadEvents> events);
  void depend(CallId waiter, uint32_t first, uint32_t last, MetricRole kind);
  void sort_by_end();

  uint64_t slack_;
};

// A part of a metric that this analysis adds.
struct Cost {
  uint32_t profile;
  uint32_t context;
  MetricRole metric;
  double nanoseconds;
};

// The waiting of all calls, charged to what made their causes late.
void add_delays(const Graph& graph, std::vector<Cost>& costs);
// The chain of work and messages that ends last. Returns its stretches, in order of time.
std::vector<database::CriticalRecord> add_critical_path(const Graph& graph, std::vector<Cost>& costs);
// How long the run would take if MPI took no time but for waiting, as a share of how long it did take.
double replay_on_instant_network(const Graph& graph);

}  // namespace plumbline::analyze::waits
