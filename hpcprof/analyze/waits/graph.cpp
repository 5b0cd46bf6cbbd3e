#include "hpcprof/analyze/waits/graph.hpp"

#include <queue>

namespace plumbline::analyze::waits {

Graph::Graph(std::vector<ThreadEvents> events, std::span<const Transfer> transfers,
             std::span<const ContextFacts> its_contexts, uint64_t slack)
    : contexts(its_contexts), slack_(slack) {
  size_t count = 0;
  for (const ThreadEvents& each : events) count += each.calls.size();
  calls.reserve(count);
  for (ThreadEvents& each : events) {
    const auto first = static_cast<uint32_t>(calls.size());
    uint64_t time = each.start;
    for (const auto [start, end, context] : std::exchange(each.calls, {})) {
      if (start < time || start >= each.end) continue;
      calls.add({start, time = end, static_cast<uint32_t>(context), static_cast<uint32_t>(threads.size())});
    }
    threads.push_back({each.profile, each.start, std::max(each.end, time), first,
                       static_cast<uint32_t>(calls.size()), std::move(each.samples)});
  }
  for (const Transfer& transfer : transfers) add_transfer(transfer);
  add_collectives(events);
  std::ranges::sort(dependencies, {}, &Dependency::waiter);
  sort_by_end();
}

// None if the thread was in no traced call then, as during a pause.
CallId Graph::call_at(const Thread& thread, uint64_t time, bool is_its_end) const {
  const std::span<const Call> own = calls_of(thread);
  const auto next = is_its_end ? std::ranges::lower_bound(own, time, {}, &Call::end) - own.begin()
                               : std::ranges::upper_bound(own, time, {}, &Call::start) - own.begin() - 1;
  const bool is_within =
      next >= 0 && next < std::ssize(own) && own[next].start <= time && time <= own[next].end;
  return is_within ? CallId(thread.first_call + next) : kNo<CallId>;
}

// The one that posted it, and the one that completed it.
std::pair<CallId, CallId> Graph::calls_of(const TransferEnd& end) const {
  const auto thread = std::ranges::lower_bound(threads, end.profile, {}, &Thread::profile);
  if (thread == threads.end() || thread->profile != end.profile) return {kNo<CallId>, kNo<CallId>};
  const CallId posting = call_at(*thread, end.posted ? end.posted : end.completed, end.posted == 0);
  return {posting, end.posted && end.completed ? call_at(*thread, end.completed, true) : posting};
}

void Graph::add_transfer(const Transfer& transfer) {
  const auto [send, send_end] = calls_of(transfer.send);
  auto [receive, receive_end] = calls_of(transfer.receive);
  if (send == kNo<CallId> || receive_end == kNo<CallId>) return;
  const auto await = [&](CallId waiter, CallId cause, MetricRole kind) {
    awaited.push_back(cause);
    depend(waiter, awaited.size() - 1, awaited.size() - 1, kind);
  };

  // A program may do its waiting in MPI_Probe, and receive afterwards.
  if (index_of(receive_end) > threads[calls[receive_end].thread].first_call) {
    const CallId before{index_of(receive_end) - 1};
    if (contexts[calls[before].context].is_probe && calls[before].start < calls[send].start &&
        calls[send].start <= calls[before].end)
      receive_end = before;
  }
  await(receive_end, send, MetricRole::kLateSender);

  // A small message needs no receiver. Only a send that was still running shows that this one did.
  if (send_end == kNo<CallId> || receive == kNo<CallId>) return;
  if (calls[send_end].start < calls[receive].start && calls[receive].start <= calls[send_end].end)
    await(send_end, receive, MetricRole::kLateReceiver);
}

// A member is taken to need all those that came before it left. That is all of them in a barrier, and in a
// broadcast the root.
void Graph::add_collectives(std::span<const ThreadEvents> events) {
  struct Member {
    uint64_t operation;
    uint64_t start;
    CallId posting;
    CallId completing;
  };
  std::vector<Member> members;
  for (size_t thread = 0; thread < events.size(); ++thread) {
    for (const CollectivePart& part : events[thread].collectives) {
      const CallId posting = call_at(threads[thread], part.start_time, false);
      const CallId completing = call_at(threads[thread], part.end_time, true);
      if (posting != kNo<CallId> && completing != kNo<CallId>)
        members.push_back({part.operation, calls[posting].start, posting, completing});
    }
  }
  std::ranges::sort(members, {},
                    [](const Member& each) { return std::tie(each.operation, each.start, each.posting); });

  for (auto first = members.begin(), last = first; first != members.end(); first = last) {
    last = std::find_if(first, members.end(),
                        [&](const Member& each) { return each.operation != first->operation; });
    const uint32_t base = awaited.size();
    for (auto member = first; member != last; ++member) awaited.push_back(member->posting);
    for (auto member = first; member != last; ++member) {
      Call& call = calls[member->completing];
      const auto came = std::ranges::upper_bound(first, last, call.end + slack_, {}, &Member::start) - first;
      call.is_collective = true;
      if (came > 0) depend(member->completing, base, base + came - 1, MetricRole::kCollectiveWait);
    }
  }
}

void Graph::depend(CallId waiter, uint32_t first, uint32_t last, MetricRole kind) {
  dependencies.push_back({waiter, first, last});
  Call& call = calls[waiter];
  const CallId cause = awaited[last];
  const uint64_t until = std::min(calls[cause].start, call.end);
  if (until <= call.start || calls[cause].thread == call.thread) return;
  // Ties are broken so that the order of the transfers does not matter.
  if (std::tuple(until - call.start, call.kind, cause) <= std::tuple(call.wait, kind, call.cause)) return;
  call.wait = until - call.start;
  call.cause = cause;
  call.kind = kind;
}

void Graph::sort_by_end() {
  using Next = std::pair<uint64_t, uint32_t>;  // The end of a call, and its id.
  std::priority_queue<Next, std::vector<Next>, std::greater<>> heads;
  const auto offer = [&](const Thread& thread, uint32_t call) {
    if (call < thread.end_of_calls) heads.emplace(calls[CallId{call}].end, call);
  };
  for (const Thread& thread : threads) offer(thread, thread.first_call);
  by_end.reserve(calls.size());
  while (!heads.empty()) {
    const CallId id = by_end.emplace_back(CallId{heads.top().second});
    heads.pop();
    offer(threads[calls[id].thread], index_of(id) + 1);
  }
}

}  // namespace plumbline::analyze::waits
