#pragma once

#include <bit>
#include <optional>

#include "hpcrun/signals/sample_signal.hpp"
#include "hpcrun/signals/signal_stack.hpp"

namespace plumbline::run::signals {

// The action of the program's that would run first, if the blocked `signals` were let through now.
inline std::optional<arch::KernelAction> next_handler_among(SignalMask signals) {
  SignalMask pending = 0;
  sys(SYS_rt_sigpending, &pending, sizeof pending);
  for (pending &= signals & ~mask_of(kSampleSignal); pending != 0; pending &= pending - 1) {
    const arch::KernelAction action = action_in_kernel(std::countr_zero(pending) + 1);
    if (reinterpret_cast<uintptr_t>(action.handler) > reinterpret_cast<uintptr_t>(SIG_IGN)) return action;
  }
  return std::nullopt;
}

}  // namespace plumbline::run::signals
