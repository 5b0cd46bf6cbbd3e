// The calls that set handlers, wait for signals, or recover from faults.
#include <sys/mman.h>

#include <cerrno>
#include <csetjmp>
#include <csignal>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/thread.hpp"
#include "hpcrun/signals/actions.hpp"
#include "hpcrun/signals/overtaking.hpp"

using namespace plumbline::run;

PLUMBLINE_NEXT(sigaction)

PLUMBLINE_EXPORT int sigaction(int signal, const struct sigaction* wanted,
                               struct sigaction* before) noexcept {
  return signals::exchange_action(signal, wanted, before, real_sigaction());
}

PLUMBLINE_EXPORT int __sigaction(int signal, const struct sigaction* wanted,
                                 struct sigaction* before) noexcept {
  return signals::exchange_action(signal, wanted, before, real_sigaction());
}

PLUMBLINE_EXPORT int sigaltstack(const stack_t* wanted, stack_t* before) noexcept {
  const int error = signals::SignalStack::exchange(wanted, before);
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

// The older ways to set a handler, some of which the headers no longer declare.
#define PLUMBLINE_SET_HANDLER(name)                                             \
  PLUMBLINE_WRAP_NEXT(name, sighandler_t, (int signal, sighandler_t handler)) { \
    return signals::adopt_action(signal, real_##name()(signal, handler));       \
  }

PLUMBLINE_SET_HANDLER(signal)
PLUMBLINE_SET_HANDLER(bsd_signal)
PLUMBLINE_SET_HANDLER(ssignal)
PLUMBLINE_SET_HANDLER(sysv_signal)
PLUMBLINE_SET_HANDLER(__sysv_signal)
PLUMBLINE_SET_HANDLER(sigset)

// A null set stands for the thread's own mask.
static SignalMask unblocked_by(long set) {
  return set ? ~reinterpret_cast<const sigset_t*>(set)->__val[0] : 0;
}

// These unblock signals only while they wait. `unblocked` is read once the kernel has accepted the arguments.
#define PLUMBLINE_MASKED_WAIT(name, unblocked)                                             \
  PLUMBLINE_WRAP_ANY(name) {                                                               \
    const Thread* thread = Thread::current();                                              \
    if (!thread) return real_##name()(a, b, c, d, e, f);                                   \
    for (;;) {                                                                             \
      const signals::MaskedWait wait(thread->signal_stack);                                \
      const auto result = static_cast<int>(real_##name()(a, b, c, d, e, f));               \
      if (result != -1 || errno != EINTR || !wait.was_overtaken(unblocked)) return result; \
    }                                                                                      \
  }

PLUMBLINE_MASKED_WAIT(sigsuspend, unblocked_by(a))
PLUMBLINE_MASKED_WAIT(__xpg_sigpause, mask_of(static_cast<int>(a)))
PLUMBLINE_MASKED_WAIT(ppoll, unblocked_by(d))
PLUMBLINE_MASKED_WAIT(__ppoll_chk, unblocked_by(d))
PLUMBLINE_MASKED_WAIT(pselect, unblocked_by(f))
PLUMBLINE_MASKED_WAIT(epoll_pwait, unblocked_by(e))
PLUMBLINE_MASKED_WAIT(epoll_pwait2, unblocked_by(e))

// A program's handler recovers from a fault by opening the page and returning, or by jumping away.
PLUMBLINE_NEXT(mprotect)

PLUMBLINE_EXPORT int mprotect(void* address, size_t size, int protection) noexcept {
  crash::expect_recovery();
  return real_mprotect()(address, size, protection);
}

#define PLUMBLINE_JUMP(name)                                    \
  PLUMBLINE_WRAP_NEXT(name, void, (jmp_buf place, int value)) { \
    crash::expect_recovery();                                   \
    real_##name()(place, value);                                \
    __builtin_unreachable();                                    \
  }

PLUMBLINE_JUMP(longjmp)
PLUMBLINE_JUMP(_longjmp)
PLUMBLINE_JUMP(siglongjmp)

// _FORTIFY_SOURCE allows a jump to a lower address only from the alternate stack. But it asks the kernel,
// which knows ours and not the program's.
PLUMBLINE_WRAP_NEXT(__longjmp_chk, void, (jmp_buf place, int value)) {
  crash::expect_recovery();
  const Thread* thread = Thread::current();
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const bool can_be_checked = thread && !thread->signal_stack.programs().contains(frame);
  (can_be_checked ? real___longjmp_chk() : real_siglongjmp())(place, value);
  __builtin_unreachable();
}
