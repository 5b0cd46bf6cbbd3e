// The path of one sample, from the signal to the file.
#pragma once

#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run {

void on_sample_signal(const siginfo_t& info, ucontext_t& context);

// These need the thread to be Inside.

// The context in which cost arises at the end of `path`; false if there is no room.
Context locate(Thread& thread, CallPath path);

// The same for a wrapper's caller. It is safe on a stack that is nearly full.
Context locate_call(Thread& thread, const Cursor& caller, uint32_t label);

void begin_wait(Thread& thread, const Cursor& caller, uint32_t label);
void end_wait(Thread& thread);

// Charges all that is still open, as the thread or its process ends at `innermost`.
void settle_costs(Thread& thread, const Cursor& innermost = {});

}  // namespace plumbline::run
