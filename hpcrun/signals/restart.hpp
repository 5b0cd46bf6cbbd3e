// When two signals break off a system call together, the kernel lets the first decide whether the call starts
// again. A thread's own signals come before its process's, so the first is often ours, which always says yes.
#pragma once

#include <ucontext.h>

namespace plumbline::run::signals {

// Makes the call fail with EINTR after all, if the signal that waits behind ours would have. All signals
// must be blocked.
void let_program_decide_on_restart(ucontext_t& registers);

}  // namespace plumbline::run::signals
