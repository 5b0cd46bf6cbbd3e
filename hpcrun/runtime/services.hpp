// What the sampler offers to its plug-ins, the libraries that prof-run preloads beside it for some events. It
// is private to one build. In a thread that is not measured, or that is already in the profiler, each
// function does nothing and gives a null result. All keep errno.
#pragma once

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/loadmap/loadmap.hpp"
#include "hpcrun/runtime/mpi_activity.hpp"
#include "hpcrun/store/profile.hpp"
#include "hpcrun/unwind/backtrace.hpp"

namespace plumbline::run {

// A wrapped call that is in progress. Samples within it show `label` in place of the wrapper's frame.
struct OpenCall {
  uintptr_t stack_address = 0;  // Any within that frame.
  LabelId label{};
  LabelId waiting_label{};  // If there is one, it replaces all the frames that the wrapper has called.
};

using OtherUnwinder = void (*)(const ucontext_t& interrupted, Range stack, Backtrace& backtrace);

struct Services {
  // False while measuring is paused.
  bool (*is_counting)();
  LabelId (*label)(const char* name, ContextRole role);
  // The same, but none if it would be a new one.
  LabelId (*known_label)(const char* name, ContextRole role);
  // Adds a sentence to the summary.
  void (*note)(const char* text);

  // Returns the call that was open before, to be put back at the end.
  OpenCall (*exchange_open_call)(OpenCall call);

  // The node of a call named `label`, made from `caller`. It is valid in this thread, until a fork.
  NodeRef (*locate)(const Cursor& caller, LabelId label);
  // The same, for a function that ended by jumping to the call, and so has no frame. It has the code at
  // `site`.
  NodeRef (*locate_tail_call)(const Cursor& caller, uintptr_t site, LabelId label);
  // The node under a call's for a class of its cost, such as its file.
  NodeRef (*classify)(const NodeRef& call, const Frame& kind);
  SharedCost (*charge)(const NodeRef& node, MetricId metric, uint64_t amount);

  // Around a call that is then charged in `time`. See timed_calls.hpp.
  void (*begin_timed_call)(const Cursor& caller, LabelId label, const NodeRef& node, MetricId time);
  void (*end_timed_call)(MetricId time);
  void (*begin_wait)(const Cursor& caller, LabelId label);
  void (*end_wait)();

  // The heap now holds so much. One thread at a time may call this.
  void (*note_heap)(uint64_t bytes);
  void (*set_other_unwinder)(OtherUnwinder unwinder);
  const Mapping* (*find_mapping)(uintptr_t address, CheckedMemory& memory);
};

extern "C" [[gnu::visibility("default")]] const Services plumbline_services;

// A plug-in that has metrics defines this. The sampler calls it once, before the plug-in's constructors.
using DefineMetric = MetricId (*)(const MetricDefinition& definition);
extern "C" [[gnu::visibility("default")]] void plumbline_define_metrics(DefineMetric define);

}  // namespace plumbline::run
