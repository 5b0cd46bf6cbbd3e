// What the sampler offers to the plug-in of a GPU's vendor, with -e GPU. It knows no vendor. Times are those
// of now(). Any thread may call these, but no signal handler.
#pragma once

#include "hpcrun/runtime/services.hpp"

namespace plumbline::run::gpu {

// One call of the host's that gives a device work.
struct Operation;

// One thing that a device has done.
struct Activity {
  enum class Kind : uint8_t { kKernel, kCopyIn, kCopyOut, kCopyWithin, kMapping, kFill };

  Kind kind{};
  LabelId kernel{};
  uint64_t bytes = 0;
  uint64_t start = 0;  // Both are 0 if the device did not time it.
  uint64_t end = 0;
  uint64_t device = 0;  // These two are any numbers that tell one from another.
  uint64_t stream = 0;
};

struct Core {
  // The calling thread drives a device. So what it does while all are idle is to blame for that.
  void (*join)();
  LabelId (*kernel)(const char* name);

  // Around the host's call. The result is null if nothing is being counted, and the rest accept that.
  Operation* (*begin_call)(const Cursor& caller, LabelId call);
  void (*end_call)(Operation* operation);
  // Any number of times. Without an operation, its call path is unknown.
  void (*deliver)(Operation* operation, const Activity& activity);
  // The device has begun to report on it, or never will. Until then, it may be busy with it.
  void (*settle)(Operation* operation);
  // Settles it, and frees it.
  void (*release)(Operation* operation);

  // Around a call that waits for a device. With a label it is a synchronisation, and has that time as its
  // cost.
  void (*begin_wait)(const Cursor& caller, LabelId call);
  void (*end_wait)();

  void (*note_dropped)(uint64_t records);
  // For a vendor that reports through these two libraries, in batches that come up to `lag` late.
  void (*set_reporter)(const void* in_tool, const void* in_driver, uint64_t lag);
};

extern "C" [[gnu::visibility("default")]] const Core plumbline_gpu;

}  // namespace plumbline::run::gpu
