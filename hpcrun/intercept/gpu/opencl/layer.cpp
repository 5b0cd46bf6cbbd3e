// A layer of OpenCL's loader, which sees every call however the program found the function. Each command's
// event tells us of its end. We hold no reference to it, and wait for nothing.
#include <new>
#include <tuple>

#include "hpcrun/intercept/gpu/gpu.hpp"
#include "hpcrun/intercept/gpu/opencl/queues.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/pool.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::gpu::opencl {
namespace {

using Kind = Activity::Kind;

constexpr size_t kNone = SIZE_MAX;

struct Command {
  Operation* operation;
  Activity activity;
  Device* device;
  uint64_t before;  // These two are around the call that queued it.
  uint64_t after;
};

void on_complete(cl_event event, cl_int status, void* opaque) {
  Command& command = *static_cast<Command*>(opaque);
  cl_ulong queued = 0, start = 0, end = 0;
  const auto ask = [&](cl_profiling_info name, cl_ulong& time) {
    return next->clGetEventProfilingInfo(event, name, sizeof time, &time, nullptr) == CL_SUCCESS;
  };
  if (status == CL_COMPLETE) {
    if (command.device && ask(CL_PROFILING_COMMAND_QUEUED, queued) &&
        ask(CL_PROFILING_COMMAND_START, start) && ask(CL_PROFILING_COMMAND_END, end) && start <= end) {
      const int64_t offset = command.device->offset_after(queued, command.before, command.after);
      command.activity.start = start + offset;
      command.activity.end = end + offset;
    } else {
      plumbline_gpu.note_dropped(1);
    }
    plumbline_gpu.deliver(command.operation, command.activity);
  }
  plumbline_gpu.release(command.operation);
  deallocate(&command, sizeof command);
}

void follow(cl_command_queue queue, cl_event event, Command command) {
  command.device = device_of(queue);
  command.activity.device = reinterpret_cast<uint64_t>(command.device);
  command.activity.stream = reinterpret_cast<uint64_t>(queue);
  void* place = allocate(sizeof command);
  if (place &&
      next->clSetEventCallback(event, CL_COMPLETE, on_complete, new (place) Command(command)) == CL_SUCCESS)
    return;
  plumbline_gpu.note_dropped(1);
  plumbline_gpu.release(command.operation);
  if (place) deallocate(place, sizeof command);
}

// Gives samples within the call its name.
class Within : Uncopyable {
 public:
  explicit Within(LabelId label)
      : outer_(plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(this), label})) {}
  ~Within() { plumbline_services.exchange_open_call(outer_); }

 private:
  OpenCall outer_;
};

// `Call` has its name, the place of the argument that makes it block, and a function that describes its work.
template <typename Call, auto kFunction, typename Result, typename... Arguments>
[[gnu::noinline]] Result enqueue(cl_command_queue queue, Arguments... given) {
  static constinit Label label(Call::kName, ContextRole::kGpuCall);
  const Cursor caller = Cursor::caller();
  Operation* operation = plumbline_gpu.begin_call(caller, label.id());
  if (!operation) return (next->*kFunction)(queue, given...);

  std::tuple arguments(queue, given...);
  cl_event own = nullptr;
  cl_event*& event = std::get<cl_event*>(arguments);
  if (!event) event = &own;
  bool blocks = false;
  if constexpr (Call::kBlocking != kNone) blocks = std::get<Call::kBlocking>(arguments);
  const Within within(label.id());
  if (blocks) plumbline_gpu.begin_wait(caller, kNoLabel);
  const uint64_t before = now();
  const Result result = std::apply(next->*kFunction, arguments);
  const uint64_t after = now();
  blocks ? plumbline_gpu.end_wait() : plumbline_gpu.end_call(operation);

  // A call that maps gives a pointer, and the others an error.
  if (static_cast<bool>(result) == std::is_pointer_v<Result>) {
    follow(queue, *event, {operation, Call::describe(arguments), nullptr, before, after});
  } else {
    plumbline_gpu.release(operation);
  }
  if (own) next->clReleaseEvent(own);
  return result;
}

template <typename Call, auto kFunction, typename Result, typename... Arguments>
void take(Result (*&function)(cl_command_queue, Arguments...)) {
  function = enqueue<Call, kFunction, Result, Arguments...>;
}

Activity launch_of(cl_kernel kernel) {
  char name[4096];
  const bool is_named =
      next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr) == CL_SUCCESS;
  return {Kind::kKernel, is_named ? plumbline_gpu.kernel(name) : kNoLabel};
}

Activity moving(Kind kind, size_t bytes) { return {kind, {}, bytes}; }
Activity moving(Kind kind, const size_t* region) { return moving(kind, region[0] * region[1] * region[2]); }

Activity moving(Kind kind, const size_t* region, cl_mem image) {
  size_t pixel = 0;
  next->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr);
  return moving(kind, region[0] * region[1] * region[2] * pixel);
}

template <auto kFunction, typename... Arguments>
cl_int wait(const Cursor& caller, Label& label, Arguments... arguments) {
  plumbline_gpu.begin_wait(caller, label.id());
  const Within within(label.id());
  const cl_int result = (next->*kFunction)(arguments...);
  plumbline_gpu.end_wait();
  return result;
}

cl_int finish(cl_command_queue queue) {
  static constinit Label label("clFinish", ContextRole::kWait);
  return wait<&cl_icd_dispatch::clFinish>(Cursor::caller(), label, queue);
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  static constinit Label label("clWaitForEvents", ContextRole::kWait);
  return wait<&cl_icd_dispatch::clWaitForEvents>(Cursor::caller(), label, count, events);
}

// The name, the place of the argument that makes it block, and its work. The queue is argument 0.
// clang-format off
#define COMMANDS(COMMAND)                                                              \
  COMMAND(NDRangeKernel, kNone, launch_of(ARG(1)))                                     \
  COMMAND(Task, kNone, launch_of(ARG(1)))                                              \
  COMMAND(ReadBuffer, 2, moving(Kind::kCopyOut, ARG(4)))                               \
  COMMAND(WriteBuffer, 2, moving(Kind::kCopyIn, ARG(4)))                               \
  COMMAND(CopyBuffer, kNone, moving(Kind::kCopyWithin, ARG(5)))                        \
  COMMAND(FillBuffer, kNone, moving(Kind::kFill, ARG(5)))                              \
  COMMAND(ReadBufferRect, 2, moving(Kind::kCopyOut, ARG(5)))                           \
  COMMAND(WriteBufferRect, 2, moving(Kind::kCopyIn, ARG(5)))                           \
  COMMAND(CopyBufferRect, kNone, moving(Kind::kCopyWithin, ARG(5)))                    \
  COMMAND(ReadImage, 2, moving(Kind::kCopyOut, ARG(4), ARG(1)))                        \
  COMMAND(WriteImage, 2, moving(Kind::kCopyIn, ARG(4), ARG(1)))                        \
  COMMAND(CopyImage, kNone, moving(Kind::kCopyWithin, ARG(5), ARG(1)))                 \
  COMMAND(FillImage, kNone, moving(Kind::kFill, ARG(4), ARG(1)))                       \
  COMMAND(CopyImageToBuffer, kNone, moving(Kind::kCopyWithin, ARG(4), ARG(1)))         \
  COMMAND(CopyBufferToImage, kNone, moving(Kind::kCopyWithin, ARG(5), ARG(2)))         \
  COMMAND(SVMMemcpy, 1, moving(Kind::kCopyWithin, ARG(4)))                             \
  COMMAND(SVMMemFill, kNone, moving(Kind::kFill, ARG(4)))                              \
  COMMAND(MapBuffer, 2, Activity{Kind::kMapping})                                      \
  COMMAND(MapImage, 2, Activity{Kind::kMapping})                                       \
  COMMAND(UnmapMemObject, kNone, Activity{Kind::kMapping})                             \
  COMMAND(SVMMap, 1, Activity{Kind::kMapping})                                         \
  COMMAND(SVMUnmap, kNone, Activity{Kind::kMapping})                                   \
  COMMAND(MigrateMemObjects, kNone, Activity{Kind::kMapping})

#define ARG(place) std::get<place>(arguments)
#define DESCRIBE(name, blocking, work)                                                 \
  struct name {                                                                        \
    static constexpr char kName[] = "clEnqueue" #name;                                 \
    static constexpr size_t kBlocking = blocking;                                      \
    static Activity describe([[maybe_unused]] const auto& arguments) { return work; }  \
  };
#define TAKE(name, ...) take<name, &cl_icd_dispatch::clEnqueue##name>(calls.clEnqueue##name);
// clang-format on

COMMANDS(DESCRIBE)

cl_icd_dispatch calls;  // The loader passes over those that are null.

}  // namespace

PLUMBLINE_EXPORT cl_int clGetLayerInfo(cl_layer_info name, size_t room, void* value, size_t* size) {
  if (name != CL_LAYER_API_VERSION || (value && room < sizeof(cl_layer_api_version))) return CL_INVALID_VALUE;
  if (value) *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  if (size) *size = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

PLUMBLINE_EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* own_count,
                                    const cl_icd_dispatch** own) {
  constexpr cl_uint kCount = sizeof calls / sizeof(void*);
  // A program may have two loaders, but we have one table.
  if (next || count <= offsetof(cl_icd_dispatch, clEnqueueSVMUnmap) / sizeof(void*)) return CL_INVALID_VALUE;
  next = target;
  use_fast_clock();
  take_queue_calls(calls);
  COMMANDS(TAKE)
  calls.clFinish = finish;
  calls.clWaitForEvents = wait_for_events;
  *own_count = std::min(count, kCount);
  *own = &calls;
  return CL_SUCCESS;
}

}  // namespace plumbline::run::gpu::opencl
