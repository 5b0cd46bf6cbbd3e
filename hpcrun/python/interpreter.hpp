// A CPython. intercept/python.cpp finds the one in this process, if there is one.
#pragma once

#include <atomic>

#include "hpcrun/base/memory_reader.hpp"
#include "hpcrun/python/layouts.hpp"
#include "hpcrun/store/frame.hpp"

namespace plumbline::run::python {

struct Interpreter {
  bool has(const Frame& frame) const { return frame.kind == Frame::Kind::kCode && frame.module == module; }
  bool is_evaluator(const Frame& frame) const { return has(frame) && evaluator.contains(frame.value); }

  Layout layout;
  // PyGILState_GetThisThreadState, which only reads a key of the thread's, and needs no GIL.
  uintptr_t (*thread_state)();
  uintptr_t code_type;
  uintptr_t text_type;
  uintptr_t bytes_type;
  ModuleId module;
  bool is_whole_module;  // Otherwise it is linked into a program that has code of its own.
  Range evaluator;       // Within the module.
  const char* working_folder = "/proc/thread-self/cwd";  // A link to that of its process.
};

inline constinit std::atomic<const Interpreter*> interpreter = nullptr;

// The calling thread's, or 0.
inline uintptr_t thread_state() {
  const Interpreter* known = interpreter.load(std::memory_order_acquire);
  return known ? known->thread_state() : 0;
}

inline constexpr unsigned kGenerationBits = 12;
inline constinit std::atomic<uint32_t> generations[1 << kGenerationBits];

// It changes whenever a code object at this address is freed, so what was read of one holds while it stays.
inline std::atomic<uint32_t>& generation_of(uintptr_t code) {
  return generations[code * 0x9E3779B97F4A7C15 >> (64 - kGenerationBits)];
}

inline void forget_all_code() {
  for (std::atomic<uint32_t>& generation : generations) ++generation;
}

struct Gil {
  // How many threads wait for the one with this state.
  uint32_t waiting_for(uintptr_t state) const {
    const auto at = [&](int offset) { return condition.load(std::memory_order_relaxed) + offset; };
    const uint32_t count = waiters.load(std::memory_order_acquire);
    const bool holds_it = count > 0 && *reinterpret_cast<const volatile int*>(at(kGilIsHeld)) == 1 &&
                          *reinterpret_cast<const volatile uintptr_t*>(at(kGilHolder)) == state;
    return holds_it ? count : 0;
  }

  std::atomic<uintptr_t>
      condition;  // It lies in the interpreter's static data. It is set before any waiter counts.
  std::atomic<uint32_t> waiters;
};

inline constinit Gil gil{};

}  // namespace plumbline::run::python
