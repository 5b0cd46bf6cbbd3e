// sigsuspend and its like put the old mask back when the first handler returns. If that handler is ours, the
// call fails with EINTR while the signal that it waited for is blocked again, and still pending.
#pragma once

#include <ucontext.h>

#include <atomic>
#include <cerrno>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/signals/pending.hpp"

namespace plumbline::run::signals {

// One such call of the current thread.
class MaskedWait {
 public:
  static void on_sample(const ucontext_t& context) {
    if (arch::result_of_system_call(context) == -EINTR) ++samples_at_failures_;
  }

  // After EINTR: whether the call must be made again, which then runs the handler and returns at once.
  bool was_overtaken(SignalMask unblocked) const {
    return samples_at_failures_ != before_ && next_handler_among(unblocked).has_value();
  }

 private:
  static inline constinit thread_local std::atomic<unsigned> samples_at_failures_ = 0;
  const unsigned before_ = samples_at_failures_;
};

}  // namespace plumbline::run::signals
