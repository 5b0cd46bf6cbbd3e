#include "hpcrun/intercept/mpi/intercept.hpp"

#include <utility>

#include "hpcrun/intercept/mpi/communicator.hpp"
#include "hpcrun/intercept/mpi/omissions.hpp"
#include "hpcrun/intercept/mpi/stopwatch.hpp"
#include "hpcrun/intercept/mpi/traffic.hpp"
#include "hpcrun/intercept/mpi/world.hpp"
#include "hpcrun/runtime/crash.hpp"
#include "hpcrun/runtime/timed_call.hpp"
#include "hpcrun/settings/settings.hpp"

namespace plumbline::run::mpi {
namespace {

// From when a library that we know is initialised until it is finalised, if its calls are to be counted.
// At no other time do we look at the arguments of a call that communicates.
constinit std::atomic<bool> is_following = false;
constinit bool is_traced = false;
constinit Stopwatch stopwatch;

// A message waits for all that we do between two calls. So that part uses the runtime directly, and not
// through its table of services.

// Tells samples, nested calls and the other libraries of ours that the thread is within MPI.
class WithinMpi {
 public:
  WithinMpi(const Entry& entry, uint32_t label, const void* frame)
      : outer_(exchange_open_call({reinterpret_cast<uintptr_t>(this), label})) {
    plumbline_mpi_activity.enter(frame, entry.signature.kind == Kind::kFileData);
  }
  ~WithinMpi() {
    plumbline_mpi_activity.leave();
    exchange_open_call(outer_);
  }
  WithinMpi(const WithinMpi&) = delete;
  WithinMpi& operator=(const WithinMpi&) = delete;

 private:
  static OpenCall exchange_open_call(OpenCall call) {
    Thread* thread = Thread::current();
    return thread ? std::exchange(thread->state.call, call) : OpenCall{};
  }

  OpenCall outer_;
};

// Makes the call so that it has its time even if the process is killed within it.
int pass_timed(Entry& entry, const Cursor& caller, const Arguments& call, const Context& context,
               bool is_counted) {
  if (const Inside thread; thread && is_counted)
    timed_call::begin(*thread, caller, entry.label(), context, CallMetric::kMpiTime);
  const int result = call.pass_to(entry.next.load(std::memory_order_relaxed));
  if (Thread* thread = Thread::current()) timed_call::end(*thread, CallMetric::kMpiTime);
  return result;
}

bool is_counting() {
  return process.is_measured() && !process.pauses.is_paused() && (process.settings.calls & kMpiCalls);
}

void start_following(const Entry& entry, bool has_succeeded) {
  plumbline_services.mpi_is_ready();
  if (!has_succeeded) return;
  if (!library.recognise(entry.next)) return note_omission(Omission::kUnknownLibrary);
  record_world();
  if (!(plumbline_services.requested_calls() & kMpiCalls)) return;
  is_traced = plumbline_services.is_tracing();
  // A trace needs times on the clock itself.
  if (!is_traced) stopwatch.end_calibration();
  is_following = Communicator::start();
}

void forget_what_is_freed(const Arguments& call) {
  if (call.has(Role::kRequests) && call.array<void>(Role::kRequests)) {
    Traffic::forget(call.handle_at(Role::kRequests, HandleKind::kRequest));
  } else if (call.has(Role::kWindowPlace) && call.array<void>(Role::kWindowPlace)) {
    Communicator::forget(call.handle_at(Role::kWindowPlace, HandleKind::kWindow));
  } else if (call.has(Role::kCommunicatorPlace) && call.array<void>(Role::kCommunicatorPlace)) {
    Communicator::forget(call.handle_at(Role::kCommunicatorPlace, HandleKind::kCommunicator));
  }
}

Context count_call(Context context, uint64_t bytes) {
  if (bytes > 0) {
    context = plumbline_services.size_class(context, bytes);
    plumbline_services.charge(context, CallMetric::kMpiBytesSent, bytes);
  }
  plumbline_services.charge(context, CallMetric::kMpiCallCount, 1);
  return context;
}

void count_time(const Context& context, uint64_t start_time, uint64_t end_time, bool is_logged) {
  plumbline_services.charge(context, CallMetric::kMpiTime, end_time - start_time);
  if (is_logged) plumbline_services.log_call(context, start_time, end_time);
}

int initialise(Entry& entry, const Cursor& caller, const Arguments& call) {
  if (!is_following && (plumbline_services.requested_calls() & kMpiCalls)) stopwatch.begin_calibration();
  const bool is_counted = is_counting();
  const Context context = is_counted ? plumbline_services.locate(caller, entry.label()) : Context{};
  const uint64_t start_time = now();
  const int result = pass_timed(entry, caller, call, context, is_counted);
  const uint64_t end_time = now();
  if (!is_following) start_following(entry, call.has_succeeded(result));
  if (is_following && is_counted) count_time(count_call(context, 0), start_time, end_time, is_traced);
  return result;
}

// Others wait for what we send, and we wait for what we receive. So the stack is walked after a call that
// sends to one peer and before any other, when it most likely delays nobody.
int follow(Entry& entry, const Cursor& caller, Arguments& call) {
  const Kind kind = call.signature.kind;
  const bool is_counted = is_counting();
  const bool sends = call.signature.sends_data() || kind == Kind::kStart;
  const bool is_in_hurry = call.has(Role::kDestination) || kind == Kind::kStart;
  Context context = is_counted && !is_in_hurry ? plumbline_services.locate(caller, entry.label()) : Context{};
  if (is_counted && !sends) count_call(context, 0);
  if (kind == Kind::kFinalize) is_following = false;

  call.ask_for_error();
  Traffic traffic(call, is_traced);
  const uint64_t start_time = stopwatch.read();
  const int result = pass_timed(entry, caller, call, context, is_counted);
  const uint64_t end_time = std::max(stopwatch.read(), start_time);

  const bool has_succeeded = call.has_succeeded(result);
  const bool names_communicator = is_traced && (kind == Kind::kDerive || kind == Kind::kJoin);
  if (has_succeeded && (names_communicator || kind == Kind::kOpenWindow)) Communicator::note_creation(call);
  const uint64_t bytes = traffic.finish(has_succeeded, is_counted, start_time, end_time);
  if (!is_counted) return result;
  if (is_in_hurry) context = plumbline_services.locate(caller, entry.label());
  if (sends) context = count_call(context, bytes);
  // A loop that polls would fill the disk.
  count_time(context, start_time, end_time, is_traced && !(has_succeeded && call.found_nothing()));
  return result;
}

}  // namespace

void bind(Entry& entry, void* next, bool is_behind_tool) {
  const Kind kind = entry.signature.kind;
  entry.is_measured = entry.signature.binding != Binding::kProfiling || kind == Kind::kInit ||
                      kind == Kind::kFinalize || is_behind_tool;
  entry.next.store(next, std::memory_order_release);
}

int intercept(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  Arguments call(entry.signature, words);
  void* next = entry.next.load(std::memory_order_acquire);
  const bool is_followed = is_following.load(std::memory_order_acquire);
  if (entry.signature.is_fortran() && library.abi.family == Abi::Family::kStandard) [[unlikely]] {
    note_omission(Omission::kStandardFortran);
    return call.pass_to(next);
  }
  if (entry.signature.kind == Kind::kFree && is_followed) forget_what_is_freed(call);
  // One binding calls another, and MPI calls itself.
  if (!entry.is_measured || plumbline_mpi_activity.is_within_call()) {
    const int result = call.pass_to(next);
    if (is_followed && is_traced) Traffic::note_inner_call(call, result);
    return result;
  }

  const bool is_init = entry.signature.kind == Kind::kInit;
  const bool is_labelled = is_followed || (is_init && is_counting());
  const WithinMpi within(entry, is_labelled ? entry.label() : 0, frame);
  if (is_init) return initialise(entry, caller, call);
  if (is_followed) return follow(entry, caller, call);
  if (entry.signature.kind == Kind::kStartSession) note_omission(Omission::kSessions);
  return call.pass_to(next);
}

// An error handler may call it within another call, so this does not ask whether one is open.
int intercept_abort(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  const int code = Arguments(entry.signature, words).integer(Role::kErrorCode);
  const bool is_first = crash::begin_mpi_abort(caller, entry.label(), code);
  const int result = intercept(entry, caller, frame, words);
  if (is_first) crash::withdraw_mpi_abort();
  return result;
}

}  // namespace plumbline::run::mpi
