// What the sampler offers to the libraries that prof-run preloads beside it, for those events that need
// them. It is private to one build. In a thread that is not measured, or that is already inside the
// profiler, each function does nothing and gives a null result. All keep errno.
#pragma once

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/loadmap/loadmap.hpp"
#include "hpcrun/runtime/mpi_activity.hpp"
#include "hpcrun/store/profile.hpp"
#include "hpcrun/unwind/backtrace.hpp"

namespace plumbline::run {

// What is counted at each call.
enum class CallMetric : uint8_t {
  kMpiCallCount,
  kMpiTime,
  kMpiBytesSent,
  kIoBytesRead,
  kIoBytesWritten,
  kIoTime,
  kBytesAllocated,
  kBytesLeaked,
  kCount,
};

// A wrapped call that is in progress. Samples within it show `label` in place of the wrapper's frame.
struct OpenCall {
  uintptr_t address = 0;  // Any within that frame.
  uint32_t label = 0;
  uint32_t waiting_label = 0;  // If not 0, it stands for all the frames that the wrapper has called.
};

using OtherUnwinder = void (*)(const ucontext_t& interrupted, Range stack, Backtrace& backtrace);

struct Services {
  // The settings' bits (kMpiCalls and so on) for what is being counted now: 0 in a process that is not
  // measured, or while it is paused.
  uint8_t (*counted_calls)();
  // The same, paused or not.
  uint8_t (*requested_calls)();
  bool (*is_tracing)();
  uint32_t (*label)(const char* name);
  // Adds a sentence to the summary.
  void (*note)(const char* text);

  // Returns the call that was open before, to be put back at the end.
  OpenCall (*exchange_open_call)(OpenCall call);

  // The context of a call named `label`, made from `caller`. It is good in this thread, until a fork.
  Context (*locate)(const Cursor& caller, uint32_t label);
  Context (*size_class)(const Context& call, uint64_t bytes);
  // The cost stays where it is until a fork. Any thread may lower that of kBytesLeaked, atomically.
  measurement::Cost* (*charge)(const Context& context, CallMetric metric, uint64_t amount);

  // Around a call that is then charged in `metric`, so that it has its time even if it never returns. The
  // context may be false if the thread will not block in it, and there is no time to find one.
  void (*begin_timed_call)(const Cursor& caller, uint32_t label, const Context& context, CallMetric metric);
  void (*end_timed_call)(CallMetric metric);

  void (*count_message)(uint32_t peer, uint64_t bytes);
  void (*log_call)(const Context& context, uint64_t start_time, uint64_t end_time);
  void (*log_message)(const measurement::Message& message);
  void (*mpi_is_ready)();
  void (*raise_peak_heap)(uint64_t bytes);

  // Around a call that a signal would cut short: no sample comes in between, and it gets their weight.
  void (*begin_wait)(const Cursor& caller, uint32_t label);
  void (*end_wait)();

  void (*set_other_unwinder)(OtherUnwinder unwinder);
  const Mapping* (*find_mapping)(uintptr_t address, CheckedMemory& memory);
};

extern "C" [[gnu::visibility("default")]] const Services plumbline_services;

}  // namespace plumbline::run
