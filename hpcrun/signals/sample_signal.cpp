#include "hpcrun/signals/sample_signal.hpp"

#include <atomic>

#include "hpcrun/signals/overtaking.hpp"

namespace plumbline::run::signals {
namespace {

void (*sample_handler)(const siginfo_t&, ucontext_t&) = nullptr;
std::atomic<arch::Handler> cancel_handler = nullptr;

void dispatch_signal(int signal, siginfo_t* info, void* opaque) {
  ucontext_t& registers = *static_cast<ucontext_t*>(opaque);
  if (info->si_code != SI_TKILL) {
    sample_handler(*info, registers);
    MaskedWait::on_sample(registers);
    let_program_decide_on_restart(registers);
  } else if (const arch::Handler handler = cancel_handler) {
    deliver(handler, signal, *info, registers, interrupted_mask(registers), false);
  }
}

}  // namespace

void claim_sample_signal(void (*handler)(const siginfo_t&, ucontext_t&)) {
  sample_handler = handler;
  reclaim_sample_signal();
}

void reclaim_sample_signal() {
  if (!sample_handler) return;
  const arch::KernelAction current = action_in_kernel(kSampleSignal);
  if (current.handler == dispatch_signal) return;
  if (current.flags & SA_SIGINFO) cancel_handler = current.handler;
  const arch::KernelAction ours =
      arch::kernel_action(dispatch_signal, SA_SIGINFO | SA_ONSTACK | SA_RESTART, kAllSignals);
  sys(SYS_rt_sigaction, kSampleSignal, &ours, nullptr, sizeof(SignalMask));
}

}  // namespace plumbline::run::signals
