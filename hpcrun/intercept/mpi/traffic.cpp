#include "hpcrun/intercept/mpi/traffic.hpp"

#include <new>

#include "hpcrun/intercept/handle_map.hpp"
#include "hpcrun/intercept/mpi/communicator.hpp"
#include "hpcrun/runtime/sample.hpp"

namespace plumbline::run::mpi {

// What a call has posted, or what each start of a persistent request will.
struct Transfer {
  Communicator* communicator = nullptr;  // Null if it has no single peer.
  uint64_t bytes = 0;
  int destination = Communicator::kNoPeer;  // In MPI_COMM_WORLD.
  int tag = 0;
  bool is_message = false;  // A one-sided call has no receive to be paired with.

  bool receives = false;
  int source = 0;  // These two are negative if they are wildcards.
  int receive_tag = 0;
  uint64_t operation = 0;  // Of a collective.
  bool ends_together = false;
  uint64_t order = 0;
  uint64_t posted_time = 0;  // 0 unless it is traced and pending.
  bool is_persistent = false;
};

namespace {

using measurement::Direction;

constinit HandleMap<Transfer*> requests;
constinit std::atomic<uint64_t> next_order = 1;

// Fortran counts requests from 1, but mpi_f08 in MPICH 4.0 hands on what C gave it. So the first index that
// the C function gave is kept, to compare with the binding's. It is negative if none was seen.
constinit thread_local int first_index_in_c = -1;

void log(const auto& record) {
  change_profile([&](Profile& profile) { return profile.log(record); });
}

bool sends_message(const Transfer& transfer) {
  return transfer.is_message && transfer.destination != Communicator::kNoPeer;
}

measurement::Message message_of(const Transfer& send, uint64_t time, Direction direction) {
  return {time, send.order, send.communicator->id, send.bytes, send.destination, send.tag, direction};
}

void discard(Transfer* transfer) {
  if (!transfer) return;
  if (transfer->communicator) transfer->communicator->release();
  deallocate(transfer, sizeof *transfer);
}

void remember(Handle request, const Transfer& transfer) {
  void* memory = allocate(sizeof transfer);
  if (!memory) return;
  if (transfer.communicator) transfer.communicator->retain();
  discard(requests.exchange(request, new (memory) Transfer(transfer)));
}

size_t count_requests(const Arguments& call) {
  if (!call.array<void>(kRequests)) return 0;
  return call.has(kRequestCount) ? std::max(call.integer(kRequestCount), 0) : 1;
}

Handle request_at(const Arguments& call, size_t index) {
  return call.handle_at(kRequests, HandleKind::kRequest, index);
}

Parameter status_parameter(const Arguments& call) { return call.has(kStatus) ? kStatus : kStatuses; }

}  // namespace

void Traffic::forget(Handle request) { discard(requests.take(request)); }

void Traffic::note_inner_call(const Arguments& call, int result) {
  if (call.has(kIndices) && !call.signature.is_fortran() && result == 0 && count_requests(call) > 0)
    first_index_in_c = *call.array<int>(kIndices);
}

void Traffic::prepare_trace() {
  if (call_.signature.kind == Kind::kComplete) {
    first_index_in_c = -1;
    take_awaited();
  } else if (call_.signature.kind == Kind::kStart) {
    order_ = next_order.fetch_add(count_requests(call_));
  } else if (call_.has(kTag) || call_.has(kSource)) {
    order_ = next_order++;
    if (call_.has(kStatus)) ask_for_statuses(1);
  }
}

// Once MPI has completed a request, another thread may be given its handle before we could look it up.
void Traffic::take_awaited() {
  const size_t count = count_requests(call_);
  for (size_t index = 0; index < count; ++index) {
    const Handle request = request_at(call_, index);
    Transfer* transfer = requests.take(request);
    if (!transfer) continue;
    if (awaited_.size() == 0 && !awaited_.resize(count)) return discard(transfer);
    awaited_[index] = {request, transfer};
  }
  if (awaited_.size() > 0) ask_for_statuses(call_.has(kStatus) ? 1 : count);
}

void Traffic::ask_for_statuses(size_t count) {
  const Parameter parameter = status_parameter(call_);
  if (!call_.is_ignored(parameter)) return;
  if (count == 1) {
    call_.replace(parameter, status_);
  } else if (statuses_.resize(count * library.abi.status_size)) {
    call_.replace(parameter, &statuses_[0]);
  }
}

uint64_t Traffic::finish(bool has_succeeded, bool is_counted, uint64_t start_time, uint64_t end_time) {
  is_counted_ = is_counted;
  start_time_ = start_time;
  end_time_ = end_time;
  if (awaited_.size() > 0) {
    if (has_succeeded && !call_.found_nothing()) complete();
    put_back_awaited();
  }
  const Kind kind = call_.signature.kind;
  if (!has_succeeded) return 0;
  if (kind == Kind::kStart) return start();
  const bool is_followed =
      call_.signature.sends_data() || call_.has(kPersistentRequest) ||
      (is_traced_ && (call_.signature.is_collective() || (kind == Kind::kReceive && !call_.found_nothing())));
  return is_followed ? post() : 0;
}

uint64_t Traffic::post() {
  Transfer transfer{.bytes = bytes_sent(call_), .is_persistent = call_.has(kPersistentRequest)};
  const bool receives =
      is_traced_ && call_.has(kSource) && call_.integer(kSource) != library.abi.null_process;
  if (receives || call_.has(kDestination)) transfer.communicator = Communicator::of(call_);
  if (transfer.communicator && call_.has(kDestination)) {
    transfer.destination = transfer.communicator->world_rank(call_.integer(kDestination));
    transfer.is_message = call_.has(kTag);
    if (transfer.is_message) transfer.tag = call_.integer(kTag);
  }
  if (transfer.communicator && receives) {
    transfer.receives = true;
    transfer.source = call_.integer(kSource);
    transfer.receive_tag = call_.integer(kReceiveTag);
  }

  if (is_traced_ && call_.signature.is_collective()) describe_collective(transfer);
  if (transfer.is_persistent) {
    remember(call_.handle_at(kPersistentRequest, HandleKind::kRequest), transfer);
    return 0;
  }
  begin(transfer, order_);
  if (transfer.posted_time == 0) return transfer.bytes;
  if (call_.has(kNewRequest)) {
    remember(call_.handle_at(kNewRequest, HandleKind::kRequest), transfer);
  } else {
    end(transfer, 0);
  }
  return transfer.bytes;
}

void Traffic::describe_collective(Transfer& transfer) const {
  constexpr uint64_t kSmall = 1024;
  Communicator* members = Communicator::of(call_);
  if (!members) return;
  const Signature& signature = call_.signature;
  const bool holds_all = signature.role == ContextRole::kMpiBarrier || signature.kind == Kind::kAllReduce;
  const bool blocks = !call_.has(kNewRequest) && !transfer.is_persistent;
  transfer.operation = members->next_operation();
  transfer.ends_together = holds_all && blocks && transfer.bytes <= kSmall && members->has_all_ranks();
}

void Traffic::begin(Transfer& transfer, uint64_t order) const {
  transfer.order = order;
  send(transfer);
  if (is_traced_ && (transfer.receives || sends_message(transfer) || transfer.operation != 0))
    transfer.posted_time = start_time_;
}

void Traffic::end(Transfer& transfer, size_t status_index) const {
  const uint64_t posted_time = std::exchange(transfer.posted_time, 0);
  const bool completes_another = call_.signature.kind == Kind::kComplete;
  if (transfer.receives) receive(transfer, status_index, completes_another ? posted_time : 0);
  if (transfer.operation != 0) {
    log(measurement::Collective{transfer.operation, posted_time, end_time_, transfer.ends_together});
    transfer.operation = hash_combine(transfer.operation, 0) | 1;  // For its next start, if it is persistent.
  }
  if (completes_another && sends_message(transfer))
    log(message_of(transfer, end_time_, Direction::kSendEnded));
}

uint64_t Traffic::start() {
  uint64_t bytes = 0;
  for (size_t index = 0, count = count_requests(call_); index < count; ++index) {
    Transfer* transfer = requests.find(request_at(call_, index));
    if (!transfer || !transfer->is_persistent) continue;
    bytes += transfer->bytes;
    begin(*transfer, order_ + index);
  }
  return bytes;
}

void Traffic::complete() {
  const bool is_all = !call_.has(kIndices);
  const int count = is_all                   ? static_cast<int>(awaited_.size())
                    : call_.has(kIndexCount) ? *call_.array<int>(kIndexCount)
                                             : 1;
  const int* indices = is_all ? nullptr : call_.array<int>(kIndices);
  const int base = indices && call_.signature.is_fortran() && *indices != first_index_in_c ? 1 : 0;
  for (int nth = 0; nth < count; ++nth) {
    // MPI_UNDEFINED becomes too large.
    const size_t index = is_all ? nth : indices[nth] - base;
    Transfer* transfer = index < awaited_.size() ? awaited_[index].transfer : nullptr;
    if (transfer && transfer->posted_time != 0) end(*transfer, nth);
  }
}

// MPI has overwritten the handles of the requests that it has freed.
void Traffic::put_back_awaited() {
  for (size_t index = 0; index < awaited_.size(); ++index) {
    const auto [request, transfer] = awaited_[index];
    if (transfer)
      discard(request_at(call_, index) == request ? requests.exchange(request, transfer) : transfer);
  }
}

// Messages are traced even while counting is paused: one that is missing at only one end would shift the
// pairing of all that follow.
void Traffic::send(const Transfer& transfer) const {
  if (transfer.destination == Communicator::kNoPeer) return;
  if (is_counted_)
    change_profile(
        [&](Profile& profile) { return profile.count_message(transfer.destination, transfer.bytes); });
  if (is_traced_ && transfer.is_message) log(message_of(transfer, start_time_, Direction::kSent));
}

void Traffic::receive(const Transfer& transfer, size_t status_index, uint64_t posted_time) const {
  const Parameter parameter = status_parameter(call_);
  if (call_.is_ignored(parameter)) return;
  const Status status =
      library.read_status(call_.array<char>(parameter) + status_index * library.abi.status_size);
  const int peer = transfer.communicator->world_rank(transfer.source < 0 ? status.source : transfer.source);
  // A probe leaves that part of a status as it finds it.
  const bool is_cancelled = status.is_cancelled && call_.signature.kind == Kind::kComplete;
  if (is_cancelled || peer == Communicator::kNoPeer) return;
  const int tag = transfer.receive_tag < 0 ? status.tag : transfer.receive_tag;
  log(measurement::Message{end_time_, transfer.order, transfer.communicator->id, status.bytes, peer, tag,
                           Direction::kReceived, posted_time});
}

}  // namespace plumbline::run::mpi
