#include "hpcrun/intercept/mpi/intercept.hpp"

#include <bit>

#include "hpcrun/intercept/mpi/awaiting.hpp"
#include "hpcrun/intercept/mpi/communicator.hpp"
#include "hpcrun/intercept/mpi/omissions.hpp"
#include "hpcrun/intercept/mpi/traffic.hpp"
#include "hpcrun/intercept/stopwatch.hpp"
#include "hpcrun/runtime/sample.hpp"
#include "hpcrun/runtime/timed_calls.hpp"

namespace plumbline::run::mpi {
namespace {

// From when a library that we know is initialised until it is finalised, if its calls are to be counted.
// At no other time do we look at the arguments of a call that communicates.
constinit std::atomic<bool> is_following = false;
constinit bool is_traced = false;
MetricId call_count, mpi_time, bytes_sent_metric;

// Tells samples, nested calls and the other libraries of ours that the thread is within MPI.
class WithinMpi : Uncopyable {
 public:
  WithinMpi(const Signature& signature, LabelId label, const void* frame)
      : outer_(Thread::exchange_open_call({reinterpret_cast<uintptr_t>(this), label})) {
    plumbline_mpi_activity.enter(frame, signature.kind == Kind::kFileData);
  }
  ~WithinMpi() {
    plumbline_mpi_activity.leave();
    Thread::exchange_open_call(outer_);
  }

 private:
  OpenCall outer_;
};

// Makes the call so that it has its time even if the process is killed within it.
int pass_timed(Entry& entry, const Cursor& caller, const Arguments& call, const NodeRef& node,
               bool is_counted, uint64_t start_time) {
  if (is_counted) begin_timed_call_at(start_time, caller, entry.label(), node, mpi_time);
  const int result = call.pass_to(entry.next.load(std::memory_order_relaxed));
  if (is_counted) end_timed_call(mpi_time);
  return result;
}

bool is_counting() { return process.settings.counts_mpi && process.is_counting(); }

// These questions are local, and no other tool sees them.
void record_world(measurement::Header& header) {
  int rank = 0, size = 0;
  if (library.comm_rank(library.abi.world, &rank) != 0 || library.comm_size(library.abi.world, &size) != 0)
    return;
  // A worker may have inherited the sampler from the launcher, and not from its parent.
  if (Handle parent = 0; header.spawn == 0 && library.comm_get_parent &&
                         library.comm_get_parent(&parent) == 0 && parent != library.abi.null_communicator) {
    header.spawn = process.placement.job | 1;
  }
  header.world_rank = rank;
  std::atomic_ref(header.world_size) = size;
}

void start_following(const Entry& entry, bool has_succeeded) {
  if (!process.is_measured()) return;
  process.header().mpi_ready_time = now();
  process.note_mpi_library();
  if (!has_succeeded) return;
  if (!library.recognise(entry.next)) return note_omission(unknown_library);
  record_world(process.header());
  if (!process.settings.counts_mpi) return;
  is_traced = process.settings.traces;
  is_following = Communicator::start();
}

void forget_what_is_freed(const Arguments& call) {
  if (call.has(kRequests) && call.array<void>(kRequests)) {
    Traffic::forget(call.handle_at(kRequests, HandleKind::kRequest));
  } else if (call.has(kWindowPlace) && call.array<void>(kWindowPlace)) {
    Communicator::forget(call.handle_at(kWindowPlace, HandleKind::kWindow));
  } else if (call.has(kCommunicatorPlace) && call.array<void>(kCommunicatorPlace)) {
    Communicator::forget(call.handle_at(kCommunicatorPlace, HandleKind::kCommunicator));
  }
}

NodeRef count_call(NodeRef node, uint64_t bytes) {
  change_profile([&](Profile& profile) {
    if (bytes == 0) return static_cast<bool>(profile.charge(node, call_count, 1));
    node = profile.insert(node, Frame::size_class(std::bit_width(bytes)));
    return profile.charge(node, bytes_sent_metric, bytes) && profile.charge(node, call_count, 1);
  });
  return node;
}

void count_time(const NodeRef& node, uint64_t start_time, uint64_t end_time, bool is_logged) {
  change_profile([&](Profile& profile) {
    return profile.charge(node, mpi_time, end_time - start_time) &&
           (!is_logged || profile.log(measurement::Call{start_time, end_time, node.id}));
  });
}

[[gnu::noinline]] int initialise(Entry& entry, const Cursor& caller, Words& words) {
  const Arguments call(entry.signature, words);
  const bool is_counted = is_counting();
  const NodeRef node = is_counted ? plumbline_services.locate(caller, entry.label()) : NodeRef{};
  const uint64_t start_time = now();
  const int result = pass_timed(entry, caller, call, node, is_counted, start_time);
  const uint64_t end_time = now();
  if (!is_following) start_following(entry, call.has_succeeded(result));
  if (is_following && is_counted) count_time(count_call(node, 0), start_time, end_time, is_traced);
  return result;
}

// The stack is walked when that most likely delays nobody. A peer may be waiting for what we send, so that is
// after a call that sends to one peer, and before any other.
int follow(Entry& entry, const Cursor& caller, Arguments& call) {
  const Kind kind = call.signature.kind;
  const bool is_counted = is_counting();
  const bool sends = call.signature.sends_data() || kind == Kind::kStart;
  const bool walks_after = call.has(kDestination) || kind == Kind::kStart;
  NodeRef node = is_counted && !walks_after ? plumbline_services.locate(caller, entry.label()) : NodeRef{};
  if (is_counted && !sends) count_call(node, 0);
  if (kind == Kind::kFinalize) is_following = false;

  // What MPI is given stands apart, so that the compiler can keep the rest in registers.
  int64_t error = 0;
  Traffic::StatusRoom status;
  call.ask_for_error(error);
  Traffic traffic(call, is_traced, status);
  const Awaiting awaiting(call);
  const uint64_t start_time = stopwatch.read();
  const int result = pass_timed(entry, caller, call, node, is_counted, start_time);
  const uint64_t end_time = stopwatch.read();

  const bool has_succeeded = call.has_succeeded(result);
  if (has_succeeded && (kind == Kind::kDerive || kind == Kind::kJoin || kind == Kind::kOpenWindow))
    Communicator::note_creation(call);
  if (has_succeeded) awaiting.note_request();
  const uint64_t bytes = traffic.finish(has_succeeded, is_counted, start_time, end_time);
  if (!is_counted) return result;
  if (walks_after) node = plumbline_services.locate(caller, entry.label());
  if (sends) node = count_call(node, bytes);
  // A loop that polls would fill the disk.
  count_time(node, start_time, end_time, is_traced && !(has_succeeded && call.found_nothing()));
  return result;
}

}  // namespace

void define_metrics(DefineMetric define) {
  using measurement::Unit;
  call_count = define({"MPI calls", MetricRole::kMpiCalls, {Unit::kCount}});
  mpi_time = define({"MPI time (sec)", MetricRole::kMpiTime, {Unit::kNanoseconds}});
  bytes_sent_metric = define({"MPI bytes sent", MetricRole::kMpiBytes, {Unit::kBytes}});
}

void bind(Entry& entry, void* next, bool is_behind_tool) {
  const Kind kind = entry.signature.kind;
  entry.is_measured = entry.signature.binding != Binding::kProfiling || kind == Kind::kInit ||
                      kind == Kind::kFinalize || is_behind_tool;
  entry.next.store(next, std::memory_order_release);
}

int intercept_as(const Signature& signature, Entry& entry, const Cursor& caller, const void* frame,
                 Words& words) {
  Arguments call(signature, words);
  void* next = entry.next.load(std::memory_order_acquire);
  const bool is_followed = is_following.load(std::memory_order_acquire);
  if (signature.is_fortran() && library.abi.family == Abi::Family::kStandard) [[unlikely]] {
    note_omission(standard_fortran);
    return call.pass_to(next);
  }
  if (signature.kind == Kind::kFree && is_followed) forget_what_is_freed(call);
  // One binding calls another, and MPI calls itself.
  if (!entry.is_measured || plumbline_mpi_activity.is_within_call()) {
    const int result = call.pass_to(next);
    if (is_followed && is_traced) Traffic::note_inner_call(call, result);
    return result;
  }

  const bool is_init = signature.kind == Kind::kInit;
  const bool is_labelled = is_followed || (is_init && is_counting());
  const WithinMpi within(signature, is_labelled ? entry.label() : kNoLabel, frame);
  if (is_init) return initialise(entry, caller, words);
  if (signature.shows_progress()) note_progress();
  if (signature.kind == Kind::kFinalize && process.is_measured()) process.header().mpi_end_time = now();
  if (is_followed) return follow(entry, caller, call);
  if (signature.kind == Kind::kStartSession) note_omission(sessions);
  return call.pass_to(next);
}

[[gnu::noinline]] int intercept(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  return intercept_as(entry.signature, entry, caller, frame, words);
}

// The standard gives a meaning to these two levels. Other tools have more, and more arguments.
int intercept_control(Entry& entry, const Cursor&, const void*, Words& words) {
  const Arguments call(entry.signature, words);
  if (const int level = call.integer(kLevel); level == 0 || level == 1) process.pauses.set_paused(level == 0);
  return call.pass_to(entry.next.load(std::memory_order_acquire));
}

// An error handler may call it within another call, so this does not ask whether one is open.
int intercept_abort(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  const int code = Arguments(entry.signature, words).integer(kErrorCode);
  const bool is_first = crash::begin_mpi_abort(caller, entry.label(), code);
  const int result = intercept(entry, caller, frame, words);
  if (is_first) crash::withdraw_mpi_abort();
  return result;
}

}  // namespace plumbline::run::mpi
