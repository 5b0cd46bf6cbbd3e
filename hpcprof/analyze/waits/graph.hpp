// The traced MPI calls of a whole run, and which of them could not end before another had begun.
//
// What there is for each call lies in paged arrays. Every pass goes through the run in order of time,
// forwards or backwards, so it needs only a page or two of each thread at once.
#pragma once

#include <span>

#include "hpcprof/analyze/read/scratch.hpp"
#include "libcommon/support/paged_array.hpp"
#include "libcommon/support/sorter.hpp"

namespace plumbline::analyze::waits {

struct Sample {
  uint64_t time;
  uint64_t weight;
  uint32_t context;
};

using CallId = uint32_t;  // A place in Graph::calls. A thread's calls are neighbours.
inline constexpr CallId kNoCall = UINT32_MAX;

// All times are on the run's clock, and each list is in order of time.
struct Thread {
  // The place of the first sample at or after a time.
  size_t sample_at(uint64_t time) const {
    return std::ranges::lower_bound(samples, time, {}, &Sample::time) - samples.begin();
  }

  uint32_t profile = 0;
  uint64_t start = 0;  // From MPI_Init to MPI_Finalize.
  uint64_t end = 0;
  bool is_main = false;
  std::vector<Sample> samples;
  CallId first_call = 0;
  CallId end_of_calls = 0;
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

// The first two are of a profile. Transfers come in the order in which they were received.
struct Events {
  std::function<Sequence<database::CallRecord>(uint32_t)> calls;
  std::function<Sequence<CollectivePart>(uint32_t)> collectives;
  Sequence<Transfer> transfers;
};

struct ContextFacts {
  uint32_t parent = 0;
  uint32_t function = 0;  // Numbers the call paths, whatever their lines and loops.
  bool is_probe = false;
};

struct Call {
  uint64_t start;
  uint64_t end;
  uint32_t context;
  uint32_t thread;
  // The call whose start it waited for longest, for how long, and how.
  uint64_t wait = 0;
  CallId cause = kNoCall;
  MetricRole kind{};
  bool is_collective = false;

  uint64_t end_of_wait() const { return start + wait; }
};

// `waiter` needs `cause` to have begun. In a collective operation, it needs all members up to that one.
struct Dependency {
  std::pair<uint64_t, CallId> order() const { return {end, waiter}; }

  uint64_t end;  // Of the waiter.
  CallId waiter;
  CallId cause;
  uint32_t first_member = 0;  // These two are places in Graph::members.
  uint32_t end_of_members = 0;
};

class Graph {
 public:
  // The threads are sorted by profile. Clocks may be wrong by `slack`.
  Graph(std::vector<Thread> its_threads, Events events, std::span<const ContextFacts> its_contexts,
        uint64_t slack);

  std::span<const ContextFacts> contexts;
  std::vector<Thread> threads;
  PagedArray<Call> calls{threads.size()};
  PagedArray<CallId> by_end{1};
  Sequence<Dependency> dependencies;           // As their waiters are in `by_end`.
  PagedArray<CallId> members{threads.size()};  // Those of an operation are neighbours, by their start.

 private:
  struct Member;

  void add_calls(Thread& thread, Sequence<database::CallRecord> records);
  CallId call_at(size_t thread, uint64_t time, bool is_its_end);
  std::pair<CallId, CallId> calls_of(const TransferEnd& end);
  void add_transfer(const Transfer& transfer);
  Sequence<Member> list_members(const Events& events);
  void add_operation(std::span<const Member> operation);
  void depend(Dependency dependency, MetricRole kind);
  void sort_by_end();

  uint64_t slack_;
  std::vector<size_t> last_found_;  // By thread: where the next search begins.
  Sorter<Dependency, &Dependency::order> found_;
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
// The chain of work and messages that ends last. Returns its stretches, from the last to the first.
PagedArray<database::CriticalRecord> add_critical_path(const Graph& graph, std::vector<Cost>& costs);
// How long the run would take if MPI took no time but for waiting, as a share of how long it did take.
double replay_on_instant_network(const Graph& graph);

}  // namespace plumbline::analyze::waits
