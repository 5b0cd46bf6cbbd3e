// All that the sampler needs to know of a processor. Each folder here implements it for one. Everything is
// usable in a signal handler. A folder's registers.hpp has the registers' DWARF numbers, and these:
//   kArgumentRegisters      how many integer arguments travel in registers
//   kPerfRegisterMask       those that a walk needs, as perf numbers them
//   kPerfRegisters          their DWARF numbers, in that order
//   kHasLinkRegister        a call leaves its return address in a register, so a leaf may have no frame
//   kRedZone                the bytes below the stack pointer that belong to the running function
//   kSignalContextOffset    from the stack pointer at a handler's return to the kernel's ucontext_t
//   kSmallestSignalStack    what sigaltstack accepts
//   kTlsIsAboveDescriptor   a thread's variables lie above its descriptor, at the end of its stack
//   place_of_register       where in a ucontext_t the kernel saves a register
//   constant_register       the value of a register that is the same in every frame
//   read_counter            the cycle counter, which the kernel knows as the clock source kCounterName
//   stack_at_entry          the stack pointer with which the function that inlines it was called
#pragma once

#include <csignal>
#include <cstdint>

#include "hpcrun/arch/rule.hpp"
#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/memory_reader.hpp"
#include "hpcrun/base/system.hpp"

#include PLUMBLINE_ARCH_REGISTERS

namespace plumbline::run::arch {

inline uintptr_t saved_register(const ucontext_t& registers, unsigned number) {
  uintptr_t value = 0;
  std::memcpy(&value, reinterpret_cast<const char*>(&registers) + place_of_register(number), sizeof value);
  return value;
}

inline uintptr_t saved_pc(const ucontext_t& registers) { return saved_register(registers, kPc); }

struct CallSite {
  bool is_call = false;
  uintptr_t target = 0;  // Beyond any PLT stub; 0 if the call is through a register or the like.
};

// The instruction that ends at `return_address`.
CallSite call_before(uintptr_t return_address, MemoryReader& memory);

// Whether `pc` is in the code that signal handlers return to.
bool is_signal_return(uintptr_t pc, MemoryReader& memory);

// Finds the way out of a frame by following its code from `pc` to a return, for at most `budget`
// instructions, which it counts down.
Rule rule_from_code(uintptr_t pc, MemoryReader& memory, int& budget);

struct SystemCall {
  uintptr_t number;
  uintptr_t first_argument;
  uintptr_t second_argument;
};

// The call that these registers would make, if they were at the instruction for it.
SystemCall system_call_in(const ucontext_t& registers);

// What a call would have returned, if these registers were just past one.
long result_of_system_call(const ucontext_t& registers);

// Whether the signal broke off a system call that the kernel will now start again.
bool will_restart_system_call(const ucontext_t& registers, MemoryReader& memory);

// Makes that call return with `error` instead.
void fail_system_call(ucontext_t& registers, int error);

using Handler = void (*)(int, siginfo_t*, void*);

// The kernel's struct sigaction.
struct KernelAction {
  Handler handler;
  unsigned long flags;
  void (*restorer)();
  SignalMask mask;
};

// An action that can be installed without libc.
KernelAction kernel_action(Handler handler, unsigned long flags, SignalMask mask);

// Hands the signal that is being handled on to `handler`, as if the kernel had delivered it there: no
// frame of ours stays, and the mask is `mask`. All signals must be blocked.
// The kernel's frame, which ends at `frame_end`, is first moved to below `new_end`, unless that is 0.
[[noreturn]] void enter_handler(Handler handler, int signal, siginfo_t* info, ucontext_t* registers,
                                SignalMask mask, uintptr_t frame_end, uintptr_t new_end);

// Calls `function` with `count` pointer arguments, however many that is.
extern "C" void plumbline_call_with(void (*function)(), void* const* arguments, size_t count);

// Calls `function(argument)` on the stack that ends at `stack_end`.
extern "C" void plumbline_call_on_stack(void* argument, void (*function)(void*), uintptr_t stack_end);

}  // namespace plumbline::run::arch
