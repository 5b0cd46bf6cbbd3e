#pragma once

#include <atomic>

#include "hpcrun/arch/arch.hpp"

namespace plumbline::run::signals {

// A thread's alternate stack, as the kernel knows it, is ours: the program's stacks may have no room for
// a sample. The alternate stack that the program believes it has is only remembered here, and `deliver`
// moves its handlers onto it. This object lies right above the stack that it describes.
class SignalStack {
 public:
  // Odd enough to tell our stacks from any other.
  static constexpr size_t kSize = (128 << 10) + 1984;

  // Null if `stack`, which came from the kernel, is not one of ours.
  static SignalStack* of(const stack_t& stack) {
    return stack.ss_size == kSize ? reinterpret_cast<SignalStack*>(static_cast<char*>(stack.ss_sp) + kSize)
                                  : nullptr;
  }

  Range range() const {
    return {reinterpret_cast<uintptr_t>(this) - kSize, reinterpret_cast<uintptr_t>(this)};
  }

  // Both act on the calling thread, whose signals must be blocked.
  void install();
  void remove();

  // sigaltstack, as the program sees it. Returns 0 or an error number.
  static int exchange(const stack_t* wanted, stack_t* before);

  Range programs() const { return programs_; }

  // For MaskedWait. A handler can reach it here, even if its thread has no thread-local storage.
  std::atomic<unsigned> samples_at_failed_calls = 0;

 private:
  Range programs_;
};

// Runs a handler of the program's from one of ours, on the stack that the kernel would have chosen, and
// does not come back. All signals must be blocked; the handler runs with `mask`.
[[noreturn]] void deliver(arch::Handler handler, int signal, siginfo_t& info, ucontext_t& registers,
                          SignalMask mask, bool wants_alternate_stack);

// Go asks the kernel itself for each thread's alternate stack, and insists on being called on that one.
void keep_handlers_on_our_stack();

inline arch::KernelAction action_in_kernel(int signal) {
  arch::KernelAction action{};
  sys(SYS_rt_sigaction, signal, nullptr, &action, sizeof(SignalMask));
  return action;
}

inline SignalMask& interrupted_mask(ucontext_t& registers) { return registers.uc_sigmask.__val[0]; }

}  // namespace plumbline::run::signals
