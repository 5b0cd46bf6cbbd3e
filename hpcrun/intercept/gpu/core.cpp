// Keeps each operation from the host's call until its device has reported on it.
#include <mutex>
#include <new>

#include "hpcrun/intercept/gpu/host_waits.hpp"
#include "hpcrun/intercept/gpu/streams.hpp"
#include "hpcrun/intercept/pool.hpp"
#include "hpcrun/intercept/spin_lock.hpp"
#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/device_idleness.hpp"
#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/stack_room.hpp"
#include "hpcrun/runtime/timed_calls.hpp"

namespace plumbline::run::gpu {

struct Operation {
  Origin origin;
  uint64_t time;
  uint64_t launch;  // The length of its call, until that is charged.
  // Those that are not settled, by time. Null once it is.
  Operation* earlier;
  Operation* later;
};

namespace {

constinit SpinLock lock;
constinit std::atomic<long> owner = 0;
constinit Operation unsettled{.earlier = &unsettled, .later = &unsettled};
constinit HashIndex paths;  // By the hash of a node, which is the same in all threads.
HostWaits host_waits;

// A child of a process that uses a device has neither the device nor the profiles, and its lock may be held.
bool is_ours() {
  long first = owner.load(std::memory_order_relaxed);
  if (first == 0 && owner.compare_exchange_strong(first, process.pid)) first = process.pid;
  return first == process.pid && process.is_measured() && process.gpu_idle_metric != kNoMetric;
}

void join() {
  if (Thread* thread = is_ours() ? Thread::current() : nullptr; thread && !thread->samples.idle_samples)
    thread->samples.idle_samples = IdleSamples::acquire();
}

Origin origin_of(const Cursor& caller, LabelId call) {
  const NodeRef node = plumbline_services.locate(caller, call);
  const InProfiler thread;
  if (!thread || !node) return {};
  Origin origin{nullptr, thread->regions.innermost};
  if (const std::lock_guard guard(lock);
      (origin.path = reinterpret_cast<const SharedPath*>(paths.find(node.hash))))
    return origin;
  with_room_on_stack(*thread, [&] { origin.path = capture_path(*thread, caller, call); });
  const std::lock_guard guard(lock);
  if (origin.path && !paths.find(node.hash) && paths.reserve())
    paths.insert(node.hash, reinterpret_cast<uint64_t>(origin.path));
  return origin;
}

void publish_oldest() {
  device_news.unsettled_since.store(unsettled.later == &unsettled ? UINT64_MAX : unsettled.later->time,
                                    std::memory_order_release);
}

Operation* begin_call(const Cursor& caller, LabelId call) {
  if (!is_ours() || !process.is_counting()) return nullptr;
  join();
  const Origin origin = origin_of(caller, call);
  void* place = allocate(sizeof(Operation));
  if (!place) return nullptr;
  const std::lock_guard guard(lock);
  auto* operation = new (place) Operation{origin, now(), 0, unsettled.earlier, &unsettled};
  unsettled.earlier = unsettled.earlier->later = operation;
  publish_oldest();
  return operation;
}

void end_call(Operation* operation) {
  if (operation) std::atomic_ref(operation->launch).store(now() - operation->time, std::memory_order_relaxed);
}

void deliver(Operation* operation, const Activity& activity) {
  if (!is_ours()) return;
  with_room_on_stack([&] {
    const std::lock_guard guard(lock);
    const uint64_t launch = operation ? std::atomic_ref(operation->launch).exchange(0) : 0;
    charge(operation ? operation->origin : Origin{}, activity, launch,
           host_waits.between(activity.start, activity.end));
    IdleSamples::note_busy(activity.start, activity.end);
    device_news.last_time = activity.end;
  });
}

void settle(Operation* operation) {
  if (!operation || !is_ours()) return;
  const std::lock_guard guard(lock);
  if (!operation->later) return;
  operation->earlier->later = operation->later;
  std::exchange(operation->later, nullptr)->earlier = operation->earlier;
  publish_oldest();
}

void release(Operation* operation) {
  settle(operation);
  if (operation && is_ours()) deallocate(operation, sizeof *operation);
}

constinit thread_local struct {
  int depth;
  uint64_t start;
  NodeRef node;
} own_wait{};

void begin_wait(const Cursor& caller, LabelId call) {
  if (!is_ours() || own_wait.depth++ > 0) return;
  own_wait.node =
      call != kNoLabel && process.is_counting() ? plumbline_services.locate(caller, call) : NodeRef{};
  if (own_wait.node) begin_timed_call(caller, call, own_wait.node, synchronisation_metric());
  const std::lock_guard guard(lock);
  host_waits.begin(own_wait.start = now());
}

void end_wait() {
  if (!is_ours() || own_wait.depth == 0 || --own_wait.depth > 0) return;
  uint64_t time = 0;
  {
    const std::lock_guard guard(lock);
    host_waits.end(time = now());
  }
  if (!own_wait.node) return;
  end_timed_call(synchronisation_metric());
  plumbline_services.charge(own_wait.node, synchronisation_metric(), time - own_wait.start);
}

void note_dropped(uint64_t records) {
  if (records > 0 && is_ours()) std::atomic_ref(process.header().dropped_gpu_records) += records;
}

void set_reporter(const void* in_tool, const void* in_driver, uint64_t lag) {
  const auto module_at = [](const void* address) {
    CheckedMemory memory;
    const Mapping* mapping = loadmap::find(reinterpret_cast<uintptr_t>(address), memory);
    return mapping ? mapping->module : kNoModule;
  };
  device_news.lag = lag;
  device_news.driver = module_at(in_driver);
  device_news.tool = module_at(in_tool);
}

LabelId kernel(const char* name) {
  // The rest of the dictionary is for modules, regions and Python.
  constexpr uint32_t kMostKernels = 16'000;
  constexpr size_t kLongestName = 16 << 10;
  static constinit std::atomic<uint32_t> count = 0;
  const std::string_view text(name, strnlen(name, kLongestName));
  const LabelId known = process.dictionary.known_label(text, ContextRole::kGpuKernel);
  if (known != kNoLabel || text.empty() || count >= kMostKernels) return known;
  ++count;
  return process.dictionary.label(text, ContextRole::kGpuKernel);
}

}  // namespace

constinit const Core plumbline_gpu = {join,    kernel,     begin_call, end_call,     deliver,     settle,
                                      release, begin_wait, end_wait,   note_dropped, set_reporter};

}  // namespace plumbline::run::gpu
