#include "hpcrun/intercept/gpu/opencl/queues.hpp"

#include <new>

#include "hpcrun/intercept/gpu/gpu.hpp"
#include "hpcrun/intercept/handle_map.hpp"

namespace plumbline::run::gpu::opencl {
namespace {

constexpr size_t kMostProperties = 32;

// A handle keeps its record, which the next queue that gets the handle takes over.
struct Queue {
  Device* device;
  bool hides_timing;
  size_t property_count;  // As the program gave them, with their final zero.
  cl_queue_properties properties[kMostProperties];
};

constinit HandleMap<Queue*> queues;
constinit HandleMap<Device*> devices;

template <typename Record>
Record* record_for(HandleMap<Record*>& records, const void* handle) {
  const auto key = reinterpret_cast<uint64_t>(handle);
  if (Record* known = records.find(key)) return known;
  void* place = allocate_forever(sizeof(Record));
  return place ? records.emplace(key, new (place) Record{}) : nullptr;
}

cl_command_queue remember(cl_command_queue made, cl_device_id device, Queue description) {
  plumbline_gpu.join();
  description.device = record_for(devices, device);
  if (Queue* queue = made ? record_for(queues, made) : nullptr) *queue = description;
  return made;
}

const Queue* hiding(cl_command_queue handle) {
  const Queue* queue = queues.find(reinterpret_cast<uint64_t>(handle));
  return queue && queue->hides_timing ? queue : nullptr;
}

// If ours fails, the program's own request gives the error.
cl_command_queue create(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                        cl_int* error) {
  cl_command_queue made =
      next->clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, error);
  if (made) return remember(made, device, {.hides_timing = !(flags & CL_QUEUE_PROFILING_ENABLE)});
  return remember(next->clCreateCommandQueue(context, device, flags, error), device, {});
}

cl_command_queue create_with_properties(cl_context context, cl_device_id device,
                                        const cl_queue_properties* given, cl_int* error) {
  Queue queue{};
  cl_queue_properties ours[kMostProperties + 2] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  size_t count = 0, next_free = 2;
  cl_queue_properties flags = 0;
  bool has_flags = false;
  for (; given && given[count] != 0 && count + 3 < kMostProperties; count += 2) {
    if (given[count] == CL_QUEUE_PROPERTIES && !std::exchange(has_flags, true)) {
      ours[1] |= flags = given[count + 1];
    } else {
      next_free = std::copy_n(given + count, 2, ours + next_free) - ours;
    }
  }
  queue.hides_timing =
      (!given || given[count] == 0) && !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
  queue.property_count = given ? count + 1 : 0;
  std::copy_n(given, queue.property_count, queue.properties);
  cl_command_queue made =
      queue.hides_timing ? next->clCreateCommandQueueWithProperties(context, device, ours, error) : nullptr;
  if (made) return remember(made, device, queue);
  return remember(next->clCreateCommandQueueWithProperties(context, device, given, error), device, {});
}

cl_int queue_info(cl_command_queue handle, cl_command_queue_info name, size_t room, void* value,
                  size_t* size) {
  const Queue* queue = hiding(handle);
  if (queue && name == CL_QUEUE_PROPERTIES_ARRAY &&
      next->clGetCommandQueueInfo(handle, name, 0, nullptr, nullptr) == CL_SUCCESS) {
    const size_t bytes = queue->property_count * sizeof(cl_queue_properties);
    if (value && room < bytes) return CL_INVALID_VALUE;
    if (value)
      std::copy_n(queue->properties, queue->property_count, static_cast<cl_queue_properties*>(value));
    if (size) *size = bytes;
    return CL_SUCCESS;
  }
  const cl_int result = next->clGetCommandQueueInfo(handle, name, room, value, size);
  if (queue && name == CL_QUEUE_PROPERTIES && result == CL_SUCCESS && value)
    *static_cast<cl_command_queue_properties*>(value) &=
        ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
  return result;
}

cl_int event_times(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size) {
  cl_command_queue queue = nullptr;
  next->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(void*), static_cast<void*>(&queue), nullptr);
  return queue && hiding(queue) ? CL_PROFILING_INFO_NOT_AVAILABLE
                                : next->clGetEventProfilingInfo(event, name, room, value, size);
}

}  // namespace

void take_queue_calls(cl_icd_dispatch& calls) {
  calls.clCreateCommandQueue = create;
  calls.clCreateCommandQueueWithProperties = create_with_properties;
  calls.clGetCommandQueueInfo = queue_info;
  calls.clGetEventProfilingInfo = event_times;
}

// Each command bounds the offset from both sides. Moving it no more than that needs also follows a drift.
int64_t Device::offset_after(uint64_t stamp, uint64_t before, uint64_t after) {
  const auto least = static_cast<int64_t>(before - stamp), most = static_cast<int64_t>(after - stamp);
  const int64_t known = offset.load(std::memory_order_relaxed);
  const int64_t fitting = known == 0 ? least : std::clamp(known, least, most);
  if (fitting != known) offset.store(fitting, std::memory_order_relaxed);
  return fitting;
}

Device* device_of(cl_command_queue queue) {
  const Queue* known = queues.find(reinterpret_cast<uint64_t>(queue));
  return known ? known->device : nullptr;
}

}  // namespace plumbline::run::gpu::opencl
