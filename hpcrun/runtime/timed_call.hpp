// A call that MPI's or I/O's wrappers time is charged when it returns. In case it never does, the file says
// all along where and since when it is open.
#pragma once

#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run::timed_call {

// `context` may be false, for a call that is in a hurry. The first sample within it then finds one.
void begin(Thread& thread, const Cursor& caller, uint32_t label, const Context& context, CallMetric metric);
void end(Thread& thread, CallMetric metric);

// Finds the contexts that are missing, and ends the calls that the program has jumped out of. The thread
// must be Inside, and stands at `innermost`; if that is null, it is in no call.
void check(Thread& thread, const Cursor& innermost);

}  // namespace plumbline::run::timed_call
