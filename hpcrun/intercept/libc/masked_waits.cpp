// The calls that unblock signals only while they wait. See signals/masked_wait.hpp.
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include <cerrno>
#include <csignal>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/thread.hpp"
#include "hpcrun/signals/masked_wait.hpp"

using namespace plumbline::run;

namespace {

// Null stands for the thread's own mask. It is read only once the kernel has accepted it.
SignalMask unblocked_by(const sigset_t* mask) { return mask ? ~mask->__val[0] : 0; }
SignalMask unblocked_by(int signal) { return mask_of(signal); }

template <typename Mask, typename... Arguments>
[[gnu::always_inline]] inline int wait_under(Mask mask, int (*real)(Arguments...), Arguments... arguments) {
  const Thread* thread = Thread::current();
  if (!thread) return real(arguments...);
  for (;;) {
    const signals::MaskedWait wait(thread->signal_stack);
    const int result = real(arguments...);
    if (result != -1 || errno != EINTR || !wait.was_overtaken(unblocked_by(mask))) return result;
  }
}

}  // namespace

#define PLUMBLINE_MASKED_WAIT(name, parameters, ...) \
  PLUMBLINE_WRAP_NEXT(name, int, parameters) { return wait_under(mask, real_##name(), __VA_ARGS__); }

PLUMBLINE_MASKED_WAIT(sigsuspend, (const sigset_t* mask), mask)
PLUMBLINE_MASKED_WAIT(__xpg_sigpause, (int mask), mask)
PLUMBLINE_MASKED_WAIT(ppoll, (pollfd * files, nfds_t count, const timespec* limit, const sigset_t* mask),
                      files, count, limit, mask)
PLUMBLINE_MASKED_WAIT(__ppoll_chk,
                      (pollfd * files, nfds_t count, const timespec* limit, const sigset_t* mask,
                       size_t size),
                      files, count, limit, mask, size)
PLUMBLINE_MASKED_WAIT(pselect,
                      (int count, fd_set* in, fd_set* out, fd_set* urgent, const timespec* limit,
                       const sigset_t* mask),
                      count, in, out, urgent, limit, mask)
PLUMBLINE_MASKED_WAIT(epoll_pwait, (int set, epoll_event* events, int count, int limit, const sigset_t* mask),
                      set, events, count, limit, mask)
PLUMBLINE_MASKED_WAIT(epoll_pwait2,
                      (int set, epoll_event* events, int count, const timespec* limit, const sigset_t* mask),
                      set, events, count, limit, mask)
