#include "hpcrun/intercept/mpi/awaiting.hpp"

#include "hpcrun/intercept/mpi/communicator.hpp"
#include "hpcrun/runtime/sample.hpp"

namespace plumbline::run::mpi {
namespace {

using measurement::Awaited;
using measurement::Direction;

// The latest requests. A handle is overwritten and never removed, which costs a request no lock; one that is
// pushed out is unknown.
struct Posted {
  static Posted& place_of(Handle request) {
    static constinit Posted latest[1 << 10]{};
    return latest[request * 0x9E3779B97F4A7C15 >> (64 - 10)];
  }

  Handle request;
  Awaited awaited;
};

}  // namespace

Awaiting::Awaiting(const Arguments& call) : call_(call) {
  const bool returns_at_once = call.has(kNewRequest) || call.has(kPersistentRequest) || call.has(kFlag) ||
                               call.signature.kind == Kind::kStart;
  if (const InProfiler thread; thread && !returns_at_once && thread->profile.is_open())
    in_file_ = thread->profile.open_wait();
  describe();
  if (in_file_) std::atomic_ref(in_file_->count).store(count_, std::memory_order_release);
}

Awaiting::~Awaiting() {
  if (in_file_) std::atomic_ref(in_file_->count).store(0, std::memory_order_relaxed);
}

void Awaiting::describe() {
  if (call_.signature.kind == Kind::kComplete && in_file_ && call_.array<void>(kRequests)) {
    const int requests = call_.has(kRequestCount) ? call_.integer(kRequestCount) : 1;
    for (int index = 0; index < requests && count_ <= measurement::OpenWait::kMost; ++index) {
      const Handle request = call_.handle_at(kRequests, HandleKind::kRequest, index);
      if (const Posted& posted = Posted::place_of(request);
          posted.request == request && posted.awaited.communicator)
        add(posted.awaited);
    }
  }
  Communicator* members = call_.has(kCommunicator) ? Communicator::known(call_) : nullptr;
  if (!members) return;
  const auto add_message = [&](Parameter peer, Parameter tag, Direction direction) {
    if (call_.integer(peer) == library.abi.null_process) return;
    add({members->key(), 0, members->world_rank(call_.integer(peer)), std::max(call_.integer(tag), -1),
         direction, members->is_world()});
  };
  if (call_.signature.is_collective())
    add({members->key(), members->enter_collective(), -1, -1, {}, members->is_world()});
  if (call_.has(kDestination) && call_.has(kTag)) add_message(kDestination, kTag, Direction::kSent);
  if (call_.has(kSource)) add_message(kSource, kReceiveTag, Direction::kReceived);
}

void Awaiting::add(const Awaited& awaited) {
  if (in_file_ && count_ < measurement::OpenWait::kMost) in_file_->awaited[count_] = awaited;
  last_ = awaited;
  ++count_;
}

void Awaiting::note_request() const {
  const Parameter place = call_.has(kNewRequest) ? kNewRequest : kPersistentRequest;
  if (!call_.has(place)) return;
  const Handle request = call_.handle_at(place, HandleKind::kRequest);
  Posted::place_of(request) = {request, last_};
}

}  // namespace plumbline::run::mpi
