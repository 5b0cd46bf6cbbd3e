// One thread's stack over time, from its samples and its exactly timed MPI calls.
#pragma once

#include "hpcprof/export/stacks.hpp"
#include "libcommon/support/sequence.hpp"

namespace plumbline::report::exports {

// The stack from this time until the next change. An empty one means that the thread does not run.
struct Change {
  uint64_t time;
  StackId stack;

  bool operator==(const Change&) const = default;
};

struct Call {
  uint64_t start;
  uint64_t end;
  StackId stack;
};

// A call has its exact time, whatever samples fall in it. The time between two calls goes to the samples that
// lie there or, without any, to the callers that the two share, which is all that is known of it.
// Both lists are in order of time. The last change, if there is any, is to an empty stack.
void merge_changes(std::span<const Change> samples, Sequence<Call> calls, const Stacks& stacks,
                   const std::function<void(const Change&)>& use);

}  // namespace plumbline::report::exports
