// sigsuspend and its like put the old mask back when the first handler returns. If that handler is ours, the
// call fails with EINTR while the signal that it waited for is blocked again, and still pending.
#pragma once

#include <ucontext.h>

#include <atomic>
#include <cerrno>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/signals/pending.hpp"

namespace plumbline::run::signals {

// One such call.
class MaskedWait {
 public:
  static void on_sample(const ucontext_t& registers) {
    SignalStack* stack = SignalStack::of(registers.uc_stack);
    if (stack && arch::result_of_system_call(registers) == -EINTR) ++stack->samples_at_failed_calls;
  }

  // `stack` is the calling thread's.
  explicit MaskedWait(const SignalStack& stack) : count_(stack.samples_at_failed_calls), before_(count_) {}

  // After EINTR: whether the call must be made again, which then runs the handler and returns at once.
  bool was_overtaken(SignalMask unblocked) const {
    return count_ != before_ && next_handler_among(unblocked).has_value();
  }

 private:
  const std::atomic<unsigned>& count_;
  const unsigned before_;
};

}  // namespace plumbline::run::signals
