// Follows a thread's chain of Python frames, and finds the native frame that runs each. The interpreter may
// be halfway through changing the chain, so every pointer is checked, and what does not fit is left out.
#pragma once

#include <span>

#include "hpcrun/base/memory_reader.hpp"
#include "hpcrun/python/interpreter.hpp"
#include "hpcrun/unwind/backtrace.hpp"

namespace plumbline::run::python {

// A running Python frame.
struct Activation {
  uintptr_t code;
  uintptr_t instruction;  // As the frame has it.
  uint32_t copy;
  // The native frame that it belongs in. One past the last, if the native stack was lost before that.
  uint32_t host;
};

// Fills the start of `room`, innermost first, and returns that part. `is_own` says that the thread is the
// caller, and so has no frames below those of `native`.
std::span<const Activation> read_chain(const Interpreter& python, uintptr_t state, const Backtrace& native,
                                       bool is_own, MemoryReader& memory, std::span<Activation> room);

}  // namespace plumbline::run::python
