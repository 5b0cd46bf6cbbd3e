// The calls that unblock signals only while they wait. See signals/overtaking.hpp.
#include <cerrno>
#include <csignal>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/thread.hpp"
#include "hpcrun/signals/overtaking.hpp"

using namespace plumbline::run;

namespace {

// A null set stands for the thread's own mask.
SignalMask unblocked_by(long set) { return set ? ~reinterpret_cast<const sigset_t*>(set)->__val[0] : 0; }

}  // namespace

// `unblocked` is an expression of the arguments. It is evaluated only once the kernel has accepted them.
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
