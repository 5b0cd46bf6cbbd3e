// A sample can break off a system call just ahead of a signal of the program's. The call must still end as
// if only the program's signal had come.
#pragma once

#include <cerrno>

#include "hpcrun/signals/signal_stack.hpp"

namespace plumbline::run::signals {

// The first of two signals decides whether the call starts again, and ours always says yes. It is often
// first, since a thread's own signals come before its process's. This makes the call fail with EINTR after
// all, if the signal behind ours would have. All signals must be blocked.
void let_program_decide_on_restart(ucontext_t& registers);

// sigsuspend and its like put the old mask back when the first handler returns. If that handler is ours, the
// call fails with EINTR while the signal that it waited for is blocked again, and still pending.
class MaskedWait {
 public:
  static void on_sample(const ucontext_t& registers) {
    SignalStack* stack = SignalStack::of(registers.uc_stack);
    if (stack && arch::result_of_system_call(registers) == -EINTR) ++stack->samples_at_failed_calls;
  }

  // `stack` is the calling thread's.
  explicit MaskedWait(const SignalStack& stack) : count_(stack.samples_at_failed_calls), before_(count_) {}

  // After EINTR: whether the call must be made again, which then runs the handler and returns at once.
  bool was_overtaken(SignalMask unblocked) const;

 private:
  const std::atomic<unsigned>& count_;
  const unsigned before_;
};

}  // namespace plumbline::run::signals
