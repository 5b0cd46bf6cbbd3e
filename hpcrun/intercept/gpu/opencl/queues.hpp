// The program's command queues. Each times its commands for us, whether the program asked for that or not.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <atomic>

namespace plumbline::run::gpu::opencl {

// The functions behind ours: another layer's, or the loader's.
inline const cl_icd_dispatch* next = nullptr;

// Stands in for the calls that make a queue, and for those that could show its timing.
void take_queue_calls(cl_icd_dispatch& calls);

struct Device {
  // From the device's clock to ours, given that it read `stamp` between these two times.
  int64_t offset_after(uint64_t stamp, uint64_t before, uint64_t after);

  std::atomic<int64_t> offset;
};

// Null for a queue that we did not see being made.
Device* device_of(cl_command_queue queue);

}  // namespace plumbline::run::gpu::opencl
