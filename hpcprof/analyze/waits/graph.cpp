#include "hpcprof/analyze/waits/graph.hpp"

#include <queue>

namespace plumbline::analyze::waits {
namespace {

// Calls `use` with each stretch of items that have the same `operation`.
template <class Member, class Use>
void for_each_operation(Sequence<Member> members, const Use& use) {
  for (std::vector<Member> some; !members.empty(); some.clear()) {
    do some.push_back(members.take());
    while (!members.empty() && members.front().operation == some.front().operation);
    use(some);
  }
}

}  // namespace

// One thread's part in a collective operation.
struct Graph::Member {
  auto place_in_operation() const { return std::tuple(operation, start, posting); }

  uint64_t operation;
  uint64_t start;
  CallId posting;
  CallId completing;
  uint64_t first_start = 0;  // Of any member.
};

Graph::Graph(std::vector<Thread> its_threads, Events events, std::span<const ContextFacts> its_contexts,
             uint64_t slack)
    : contexts(its_contexts), threads(std::move(its_threads)), slack_(slack), last_found_(threads.size()) {
  for (Thread& thread : threads) add_calls(thread, events.calls(thread.profile));
  for (const Transfer& transfer : events.transfers) add_transfer(transfer);
  for_each_operation(list_members(events), [&](const std::vector<Member>& some) { add_operation(some); });
  dependencies = found_.sorted();
  sort_by_end();
}

void Graph::add_calls(Thread& thread, Sequence<database::CallRecord> records) {
  const auto number = static_cast<uint32_t>(&thread - threads.data());
  thread.first_call = calls.size();
  uint64_t time = thread.start, last_end = 0;
  for (const auto [start, end, context] : records) {
    last_end = end;
    if (start >= time && start < thread.end)
      calls.push_back({start, time = end, static_cast<uint32_t>(context), number});
  }
  thread.end_of_calls = calls.size();
  // Another thread is done with its last call.
  thread.end = std::max(thread.is_main ? thread.end : std::min(thread.end, last_end), time);
}

// None if the thread was in no traced call then, as during a pause.
CallId Graph::call_at(size_t thread, uint64_t time, bool is_its_end) {
  const CallId first = threads[thread].first_call, end = threads[thread].end_of_calls;
  const size_t next = calls.partition_point(first, end, last_found_[thread], [&](const Call& call) {
    return is_its_end ? call.end < time : call.start <= time;
  });
  if (next == (is_its_end ? end : first)) return kNoCall;
  const CallId id = is_its_end ? next : next - 1;
  return calls[id].start <= time && time <= calls[id].end ? id : kNoCall;
}

// The one that posted it, and the one that completed it.
std::pair<CallId, CallId> Graph::calls_of(const TransferEnd& end) {
  const auto found = std::ranges::lower_bound(threads, end.profile, {}, &Thread::profile);
  if (found == threads.end() || found->profile != end.profile) return {kNoCall, kNoCall};
  const size_t thread = found - threads.begin();
  const CallId posting = call_at(thread, end.posted ? end.posted : end.completed, end.posted == 0);
  return {posting, end.posted && end.completed ? call_at(thread, end.completed, true) : posting};
}

void Graph::add_transfer(const Transfer& transfer) {
  const auto [send, send_end] = calls_of(transfer.send);
  auto [receive, receive_end] = calls_of(transfer.receive);
  if (send == kNoCall || receive_end == kNoCall) return;
  const auto begins_within = [&](CallId id, const Call& other) {
    return other.start < calls[id].start && calls[id].start <= other.end;
  };

  // A program may do its waiting in MPI_Probe, and receive afterwards.
  if (receive_end > threads[calls[receive_end].thread].first_call) {
    const Call before = calls[receive_end - 1];
    if (contexts[before.context].is_probe && begins_within(send, before)) --receive_end;
  }
  depend({.waiter = receive_end, .cause = send}, MetricRole::kLateSender);

  // A small message needs no receiver. Only a send that was still running shows that this one did.
  if (send_end != kNoCall && receive != kNoCall && begins_within(receive, calls[send_end]))
    depend({.waiter = send_end, .cause = receive}, MetricRole::kLateReceiver);
}

// Operations come by time, and their members by their start.
Sequence<Graph::Member> Graph::list_members(const Events& events) {
  Sorter<Member, &Member::place_in_operation> by_operation;
  for (size_t thread = 0; thread < threads.size(); ++thread) {
    for (const CollectivePart& part : events.collectives(threads[thread].profile)) {
      const CallId posting = call_at(thread, part.start_time, false);
      const CallId completing = call_at(thread, part.end_time, true);
      if (posting != kNoCall && completing != kNoCall)
        by_operation.add({part.operation, calls[posting].start, posting, completing});
    }
  }
  Sorter<Member, &Member::first_start> by_time;
  for_each_operation(by_operation.sorted(), [&](std::vector<Member>& some) {
    for (Member& member : some) {
      member.first_start = some.front().start;
      by_time.add(member);
    }
  });
  return by_time.sorted();
}

// A member is taken to need all those that came before it left. That is all of them in a barrier, and in a
// broadcast the root.
void Graph::add_operation(std::span<const Member> operation) {
  const uint32_t first = members.size();
  for (const Member& member : operation) members.push_back(member.posting);
  for (const Member& member : operation) {
    calls.change(member.completing).is_collective = true;
    const uint64_t left = calls[member.completing].end + slack_;
    const uint32_t came = std::ranges::upper_bound(operation, left, {}, &Member::start) - operation.begin();
    if (came > 0)
      depend({0, member.completing, operation[came - 1].posting, first, first + came},
             MetricRole::kCollectiveWait);
  }
}

void Graph::depend(Dependency dependency, MetricRole kind) {
  const Call cause = calls[dependency.cause];
  Call& call = calls.change(dependency.waiter);
  dependency.end = call.end;
  found_.add(dependency);
  const uint64_t until = std::min(cause.start, call.end);
  if (until <= call.start || cause.thread == call.thread) return;
  // Ties are broken so that the order of the transfers does not matter.
  if (std::tuple(until - call.start, call.kind, dependency.cause) <= std::tuple(call.wait, kind, call.cause))
    return;
  call.wait = until - call.start;
  call.cause = dependency.cause;
  call.kind = kind;
}

void Graph::sort_by_end() {
  using Next = std::pair<uint64_t, CallId>;  // The end of a call, and its id.
  std::priority_queue<Next, std::vector<Next>, std::greater<>> heads;
  const auto offer = [&](const Thread& thread, CallId call) {
    if (call < thread.end_of_calls) heads.emplace(calls[call].end, call);
  };
  for (const Thread& thread : threads) offer(thread, thread.first_call);
  while (!heads.empty()) {
    const CallId id = heads.top().second;
    by_end.push_back(id);
    heads.pop();
    offer(threads[calls[id].thread], id + 1);
  }
}

}  // namespace plumbline::analyze::waits
