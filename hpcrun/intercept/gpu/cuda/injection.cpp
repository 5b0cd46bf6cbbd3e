// The driver loads this as it starts, whether cudart is static or not. CUPTI then calls us around the
// driver's calls, and later hands us the device's records.
#include <pthread.h>
#include <semaphore.h>

#include <csignal>
#include <cstdlib>
#include <mutex>

#include "hpcrun/intercept/gpu/cuda/records.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/spin_lock.hpp"

namespace plumbline::run::gpu::cuda {
namespace {

constexpr size_t kBufferSize = 1 << 20;
constexpr uint64_t kFlushPeriod = 100 * kMillisecond;

Cupti cupti;
long owner = 0;

// One of the driver's functions.
struct Function {
  enum class Kind : uint8_t { kNone, kIssues, kIssuesAndWaits, kWaits, kBeginsCapture, kEndsCapture };

  static Kind kind_of(std::string_view name) {
    const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
    if (name.starts_with("cuStreamBeginCapture")) return Kind::kBeginsCapture;
    if (name.starts_with("cuStreamEndCapture")) return Kind::kEndsCapture;
    if (name.starts_with("cuMemcpy")) return has("Async") ? Kind::kIssues : Kind::kIssuesAndWaits;
    if (name.starts_with("cuMemset") || name.starts_with("cuGraphLaunch")) return Kind::kIssues;
    if (name.starts_with("cuLaunch")) return has("HostFunc") ? Kind::kNone : Kind::kIssues;
    const bool waits = name.starts_with("cuCtxSynchronize") || name.starts_with("cuStreamSynchronize") ||
                       name.starts_with("cuEventSynchronize");
    return waits ? Kind::kWaits : Kind::kNone;
  }

  Kind kind;
  LabelId label;
};

Function functions[2048];  // By CUPTI's id, which each variant has its own of.

// The latest calls, by their correlation ids. Nothing tells when the last record of a graph has come, so a
// call stays until its place is needed.
class Calls {
 public:
  void add(uint32_t correlation, Operation* operation) {
    const std::lock_guard guard(lock_);
    plumbline_gpu.release(std::exchange(slots_[correlation % kCount], {operation, correlation}).operation);
  }

  void end(uint32_t correlation, bool has_succeeded) {
    const std::lock_guard guard(lock_);
    plumbline_gpu.end_call(find(correlation));
    if (!has_succeeded) plumbline_gpu.settle(find(correlation));
  }

  void deliver(const Report& report) {
    const std::lock_guard guard(lock_);
    Operation* operation = find(report.correlation);
    // One that has its place but no operation was made during a pause.
    if (operation || slots_[report.correlation % kCount].correlation != report.correlation)
      plumbline_gpu.deliver(operation, report.activity);
    plumbline_gpu.settle(operation);
  }

  // A call may give no record, as a copy of no bytes does. All before `correlation` are known to be complete.
  void settle_before(uint32_t correlation) {
    const std::lock_guard guard(lock_);
    if (correlation - settled_ > kCount) settled_ = correlation - kCount;
    for (; settled_ != correlation; ++settled_) plumbline_gpu.settle(find(settled_));
  }

 private:
  static constexpr uint32_t kCount = 1 << 17;

  Operation* find(uint32_t correlation) const {
    const Slot& slot = slots_[correlation % kCount];
    return slot.correlation == correlation ? slot.operation : nullptr;
  }

  struct Slot {
    Operation* operation;
    uint32_t correlation;
  };

  SpinLock lock_;
  uint32_t settled_ = 0;
  Slot slots_[kCount] = {};
};

constinit Calls calls;
constinit std::atomic<uint32_t> last_full_wait = 0;
constinit thread_local int captures = 0;  // What is issued into a graph does not run yet.

void on_call(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* opaque) {
  using enum Function::Kind;
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || id >= std::size(functions)) return;
  const auto& call = *static_cast<const CUpti_CallbackData*>(opaque);
  const auto [kind, label] = functions[id];
  const bool issues = kind == kIssues || kind == kIssuesAndWaits;
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (issues) calls.add(call.correlationId, plumbline_gpu.begin_call(Cursor::caller(), label));
    if (kind == kWaits || kind == kIssuesAndWaits)
      plumbline_gpu.begin_wait(Cursor::caller(), kind == kWaits ? label : kNoLabel);
    return;
  }
  const bool has_succeeded = *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS;
  if (kind == kWaits || kind == kIssuesAndWaits) plumbline_gpu.end_wait();
  if (kind == kIssues || (issues && !has_succeeded))
    calls.end(call.correlationId, has_succeeded && captures == 0);
  if (kind == kBeginsCapture && has_succeeded) ++captures;
  if (kind == kEndsCapture && captures > 0) --captures;
  if (kind == kWaits && has_succeeded && std::string_view(call.functionName).starts_with("cuCtx"))
    last_full_wait = call.correlationId;
}

void give_buffer(uint8_t** buffer, size_t* size, size_t* most_records) {
  *buffer = static_cast<uint8_t*>(map_pages(kBufferSize));
  *size = *buffer ? kBufferSize : 0;
  *most_records = 0;
}

void take_buffer(CUcontext context, uint32_t stream, uint8_t* buffer, size_t, size_t used) {
  size_t dropped = 0;
  cupti.ActivityGetNumDroppedRecords(context, stream, &dropped);
  for (CUpti_Activity* record = nullptr;
       cupti.ActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    const std::optional<Report> report = read_record(*record);
    if (report) calls.deliver(*report);
    dropped += report && report->activity.end == 0;
  }
  plumbline_gpu.note_dropped(dropped);
  unmap_pages(buffer, kBufferSize);
}

// CUPTI itself hands over only buffers that are full. Flushing waits for no device.
sem_t is_ending, has_ended;

timespec after(uint64_t time) { return to_timespec(read_clock(CLOCK_REALTIME) + time); }

void* flush_periodically(void*) {
  for (timespec until = after(kFlushPeriod); sem_timedwait(&is_ending, &until) != 0;
       until = after(kFlushPeriod)) {
    const uint32_t complete = last_full_wait;
    if (cupti.ActivityFlushAll(0) == CUPTI_SUCCESS && complete != 0) calls.settle_before(complete);
  }
  cupti.ActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  sem_post(&has_ended);
  return nullptr;
}

// A flush can hang, as it does in a forked child. So another thread makes it, and we wait only so long.
void flush_at_exit() {
  if (owner != sys(SYS_getpid)) return;
  sem_post(&is_ending);
  const timespec until = after(4 * kSecond);
  int result = 0;
  while ((result = sem_timedwait(&has_ended, &until)) != 0 && errno == EINTR) continue;
  if (result != 0)
    plumbline_services.note("CUPTI did not hand over its last records, so some GPU work is missing.");
}

// Returns why it cannot, as a sentence.
const char* start() {
  if (!cupti.load())
    return "CUDA's work is not measured, since no libcupti fits the driver. Name its toolkit in CUDA_HOME.";
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = cupti.Subscribe(&subscriber, on_call, nullptr); result != CUPTI_SUCCESS) {
    return result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
               ? "CUDA's work is not measured, since another tool holds CUPTI."
               : "CUDA's work is not measured, since CUPTI refused to start.";
  }
  plumbline_gpu.set_reporter(reinterpret_cast<const void*>(cupti.Subscribe), cupti.in_driver,
                             10 * kFlushPeriod);
  for (uint32_t id = 1; id < std::size(functions); ++id) {
    const char* name = nullptr;
    if (cupti.GetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || !name) continue;
    const Function::Kind kind = Function::kind_of(name);
    if (kind == Function::Kind::kNone) continue;
    const Text<80> plain(std::string_view(name, std::strcspn(name, "_")));
    functions[id] = {kind, plumbline_services.label(plain.c_str(), kind == Function::Kind::kWaits
                                                                       ? ContextRole::kWait
                                                                       : ContextRole::kGpuCall)};
    cupti.EnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  bool is_ready = cupti.ActivityRegisterTimestampCallback(now) == CUPTI_SUCCESS &&
                  cupti.ActivityRegisterCallbacks(give_buffer, take_buffer) == CUPTI_SUCCESS;
  for (const CUpti_ActivityKind kind : kKinds)
    is_ready = is_ready && cupti.ActivityEnable(kind) == CUPTI_SUCCESS;
  if (!is_ready) return "CUDA's work is not all measured, since CUPTI refused to record it.";

  sem_init(&is_ending, 0, 0);
  sem_init(&has_ended, 0, 0);
  const SignalsBlocked blocked;  // The program's signals must not go to our thread.
  if (pthread_t thread{}; pthread_create(&thread, nullptr, flush_periodically, nullptr) == 0) {
    pthread_detach(thread);
    std::atexit(flush_at_exit);
  }
  plumbline_gpu.join();
  return nullptr;
}

}  // namespace

PLUMBLINE_EXPORT int InitializeInjection() {
  if (std::exchange(owner, sys(SYS_getpid)) != 0) return 1;
  use_fast_clock();
  if (const char* obstacle = start()) plumbline_services.note(obstacle);
  return 1;
}

}  // namespace plumbline::run::gpu::cuda
