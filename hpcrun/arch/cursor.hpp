#pragma once

#include "hpcrun/arch/arch.hpp"

namespace plumbline::run {

// A frame, by the three registers that nearly every step needs.
struct Cursor {
  static Cursor from(const ucontext_t& registers) {
    return {arch::saved_pc(registers), arch::saved_register(registers, arch::kSp),
            arch::saved_register(registers, arch::kFp), true, reinterpret_cast<uintptr_t>(&registers)};
  }

  // The caller of the function that this is inlined into. That must have no over-aligned variable, or gcc
  // may give the stack pointer as it is after aligning.
  [[gnu::always_inline]] static Cursor caller() {
    return {arch::without_signature(reinterpret_cast<uintptr_t>(__builtin_return_address(0))),
            reinterpret_cast<uintptr_t>(arch::stack_at_entry()),
            *static_cast<uintptr_t*>(__builtin_frame_address(0))};
  }

  // A return address follows the call, and may already belong to the next line or function.
  uintptr_t site() const { return is_exact ? pc : pc - 1; }

  uintptr_t pc = 0;
  uintptr_t sp = 0;
  uintptr_t fp = 0;
  bool is_exact = false;  // Otherwise `pc` is a return address.
  // If a signal stopped it, the address at which the kernel saved all its registers.
  uintptr_t saved_registers = 0;
};

}  // namespace plumbline::run
