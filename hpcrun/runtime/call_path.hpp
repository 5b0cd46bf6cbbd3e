// From a stack to the call path that the user sees: without the frames of libc's start-up and our own, and
// with OpenMP work under its origin. Each of these uses the thread's backtrace, and needs it to be Inside.
#pragma once

#include "hpcrun/runtime/stack_room.hpp"

namespace plumbline::run {

// Once, before the others.
void define_path_labels();

CallPath path_of_interruption(Thread& thread, const ucontext_t& context);

// It ends in `label`.
CallPath path_of_call(Thread& thread, const Cursor& caller, uint32_t label);

// The same path, for a task that another thread may run. Null if there is no memory.
const Origin* origin_of_call(Thread& thread, const Cursor& caller, uint32_t label);

// Whether the interrupted thread is still within the call that `caller` made.
bool is_within_call(Thread& thread, const Cursor& innermost, const Cursor& caller);

}  // namespace plumbline::run
