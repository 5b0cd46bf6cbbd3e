// Walks a thread's stack, and rewrites it to a call path. Each of these uses the thread's backtrace, and
// needs the thread to be InProfiler.
#pragma once

#include "hpcrun/runtime/stack_room.hpp"

namespace plumbline::run {

CallPath path_of_interruption(Thread& thread, const ucontext_t& interrupted);

// It ends in `label`.
CallPath path_of_call(Thread& thread, const Cursor& caller, LabelId label);

// The same as a value that any thread may use later. Null if there is no memory.
const SharedPath* capture_path(Thread& thread, const Cursor& caller, LabelId label);

// Whether the interrupted thread is still within the call that `caller` made.
bool is_within_call(Thread& thread, const Cursor& innermost, const Cursor& caller);

// Fills the thread's backtrace as Walker would. With `--unwinder libunwind`, the frames are libunwind's.
// With `--unwinder check` they are ours, and where libunwind's differ that is counted and described.
void walk_with_other_unwinder(Thread& thread, const ucontext_t& registers, uintptr_t stop);

}  // namespace plumbline::run
