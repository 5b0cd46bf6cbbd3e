#pragma once

#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run {

// Fills the thread's backtrace as Walker would. With `--unwinder libunwind`, the frames are libunwind's.
// With `--unwinder check` they are ours, and where libunwind's differ that is counted and described.
void walk_with_other_unwinder(Thread& thread, const ucontext_t& registers, uintptr_t stop);

}  // namespace plumbline::run
