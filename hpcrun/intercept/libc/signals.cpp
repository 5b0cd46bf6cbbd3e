#include <cerrno>
#include <csignal>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/signals/actions.hpp"
#include "hpcrun/signals/signal_stack.hpp"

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
