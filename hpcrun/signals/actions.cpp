#include "hpcrun/signals/actions.hpp"

#include <atomic>

#include "hpcrun/signals/sample_signal.hpp"
#include "hpcrun/signals/signal_stack.hpp"

namespace plumbline::run::signals {
namespace {

constexpr int kLastSignal = 64;
constexpr int kOurFlags = SA_SIGINFO | SA_ONSTACK;
constexpr int kRestorerFlag = 0x04000000;

constexpr SignalMask kFaults =
    mask_of(SIGSEGV) | mask_of(SIGBUS) | mask_of(SIGFPE) | mask_of(SIGILL) | mask_of(SIGABRT);
constexpr SignalMask kUnavailable =
    mask_of(SIGKILL) | mask_of(SIGSTOP) | mask_of(kSampleSignal) | mask_of(kSampleSignal + 1);
constexpr SignalMask kHarmless = mask_of(SIGCHLD) | mask_of(SIGCONT) | mask_of(SIGTSTP) | mask_of(SIGTTIN) |
                                 mask_of(SIGTTOU) | mask_of(SIGURG) | mask_of(SIGWINCH);

// What the kernel does not know of the program's action. One word, so that a handler can read it whole.
struct HiddenAction {
  static HiddenAction of(uintptr_t handler, unsigned long flags) {
    return {handler, (flags & SA_SIGINFO) != 0, (flags & SA_ONSTACK) != 0, (flags & SA_RESETHAND) != 0,
            (flags & kRestorerFlag) != 0};
  }

  // `flags` came from the kernel.
  unsigned long programs_flags(unsigned long flags) const {
    const unsigned long others = flags & ~(kOurFlags | (has_restorer ? 0 : kRestorerFlag));
    return others | (takes_info ? SA_SIGINFO : 0) | (wants_alternate_stack ? SA_ONSTACK : 0);
  }

  uintptr_t handler : 60;
  uintptr_t takes_info : 1;
  uintptr_t wants_alternate_stack : 1;
  uintptr_t runs_once : 1;
  uintptr_t has_restorer : 1;
};

Observers watchers;
long owner = 0;
std::atomic<HiddenAction> hidden_actions[kLastSignal + 1];

void dispatch(int signal, siginfo_t* info, void* opaque);

// A child of vfork has our memory but its own actions, so it must not record them here.
bool can_hide(int signal) {
  return signal >= 1 && signal <= kLastSignal && !(mask_of(signal) & kUnavailable) &&
         owner == sys(SYS_getpid);
}

bool needs_dispatch(int signal, const HiddenAction& action) {
  const bool is_fatal = !(mask_of(signal) & kHarmless);
  if (action.handler == reinterpret_cast<uintptr_t>(SIG_IGN)) return false;
  if (action.handler == reinterpret_cast<uintptr_t>(SIG_DFL)) return is_fatal;
  if (action.handler == reinterpret_cast<uintptr_t>(dispatch)) return false;
  return (mask_of(signal) & kFaults) || action.wants_alternate_stack || (action.runs_once && is_fatal);
}

// Installs `action`, behind our dispatcher if need be.
void hide(int signal, arch::KernelAction action) {
  const HiddenAction hidden = HiddenAction::of(reinterpret_cast<uintptr_t>(action.handler), action.flags);
  if (!needs_dispatch(signal, hidden)) return;
  hidden_actions[signal] = hidden;
  const arch::KernelAction ours = arch::kernel_action(dispatch, action.flags | kOurFlags, action.mask);
  action = {dispatch, ours.flags, hidden.has_restorer ? action.restorer : ours.restorer, action.mask};
  sys(SYS_rt_sigaction, signal, &action, nullptr, sizeof(SignalMask));
}

// The kernel has gone back to the default, but with our flags.
void hide_after_reset(int signal, const HiddenAction& hidden) {
  arch::KernelAction action = action_in_kernel(signal);
  if (action.handler != nullptr) return;
  action.flags = hidden.programs_flags(action.flags);
  sys(SYS_rt_sigaction, signal, &action, nullptr, sizeof(SignalMask));
  if (can_hide(signal)) hide(signal, action);
}

// The signal comes again as we return, so that a core dump shows the program and not us.
void take_default_action(int signal, siginfo_t& info, ucontext_t& registers) {
  const long pid = sys(SYS_getpid);
  // The kernel spares a container's first process all signals that were sent and that it does not handle.
  if (pid == 1 && (info.si_code <= 0 || !(mask_of(signal) & kFaults))) return;
  if (pid == owner) watchers.on_death(signal, registers);
  const arch::KernelAction fatal{};
  sys(SYS_rt_sigaction, signal, &fatal, nullptr, sizeof(SignalMask));
  const long tid = sys(SYS_gettid);
  if (failed(sys(SYS_rt_tgsigqueueinfo, pid, tid, signal, &info))) sys(SYS_tgkill, pid, tid, signal);
  interrupted_mask(registers) = ~mask_of(signal);
}

void dispatch(int signal, siginfo_t* info, void* opaque) {
  const SignalMask handlers_mask = change_signal_mask(SIG_BLOCK, kAllSignals);
  ucontext_t& registers = *static_cast<ucontext_t*>(opaque);
  const HiddenAction action = hidden_actions[signal];
  if ((mask_of(signal) & kFaults) && owner == sys(SYS_getpid)) watchers.on_fault(*info, registers);
  if (action.handler == reinterpret_cast<uintptr_t>(SIG_DFL))
    return take_default_action(signal, *info, registers);
  if (action.runs_once) hide_after_reset(signal, action);
  deliver(reinterpret_cast<arch::Handler>(action.handler), signal, *info, registers,
          handlers_mask & ~mask_of(kSampleSignal), action.wants_alternate_stack);
}

}  // namespace

void start_watching(const Observers& observers) {
  watchers = observers;
  owner = sys(SYS_getpid);
  for (int signal = 1; signal <= kLastSignal; ++signal) {
    if (!(mask_of(signal) & kUnavailable)) hide(signal, action_in_kernel(signal));
  }
}

void after_fork_in_child() {
  if (owner != 0) owner = sys(SYS_getpid);
}

int exchange_action(int signal, const struct sigaction* wanted, struct sigaction* before, Sigaction real) {
  if (signal < 1 || signal > kLastSignal) return real(signal, wanted, before);
  HiddenAction old = hidden_actions[signal];
  struct sigaction ours;
  if (wanted && can_hide(signal)) {
    // libc adds the restorer, where there is one.
    const HiddenAction hidden =
        HiddenAction::of(reinterpret_cast<uintptr_t>(wanted->sa_handler), wanted->sa_flags | kRestorerFlag);
    if (needs_dispatch(signal, hidden)) {
      old = hidden_actions[signal].exchange(hidden);
      ours = *wanted;
      ours.sa_sigaction = dispatch;
      ours.sa_flags |= kOurFlags;
      wanted = &ours;
    }
  }
  const int result = real(signal, wanted, before);
  if (result == 0 && before && before->sa_sigaction == dispatch) {
    before->sa_handler = reinterpret_cast<sighandler_t>(old.handler);
    before->sa_flags = static_cast<int>(old.programs_flags(before->sa_flags));
    if (!old.has_restorer) before->sa_restorer = nullptr;
  }
  return result;
}

sighandler_t adopt_action(int signal, sighandler_t before) {
  if (reinterpret_cast<uintptr_t>(before) == reinterpret_cast<uintptr_t>(dispatch)) {
    before = reinterpret_cast<sighandler_t>(hidden_actions[signal].load().handler);
  }
  if (can_hide(signal)) hide(signal, action_in_kernel(signal));
  return before;
}

}  // namespace plumbline::run::signals
