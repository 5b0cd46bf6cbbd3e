#include "hpcrun/signals/overtaking.hpp"

#include <fcntl.h>
#include <linux/futex.h>

#include <bit>

#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/signals/sample_signal.hpp"

namespace plumbline::run::signals {
namespace {

// The action of the program's that would run first, if the blocked `signals` were let through now.
std::optional<arch::KernelAction> next_handler_among(SignalMask signals) {
  SignalMask pending = 0;
  sys(SYS_rt_sigpending, &pending, sizeof pending);
  for (pending &= signals & ~mask_of(kSampleSignal); pending != 0; pending &= pending - 1) {
    const arch::KernelAction action = action_in_kernel(std::countr_zero(pending) + 1);
    if (reinterpret_cast<uintptr_t>(action.handler) > reinterpret_cast<uintptr_t>(SIG_IGN)) return action;
  }
  return std::nullopt;
}

// A thread that is just about to make a call can look like one that starts it again. So we fail only calls
// that can wait, and none that the kernel always starts again, such as fork.
enum class Waits { kNever, kUnlessOnFile, kMaybe };

Waits waits(const arch::SystemCall& call) {
  const auto operation = static_cast<int>(call.second_argument);
  switch (call.number) {
    case SYS_read:
    case SYS_readv:
    case SYS_write:
    case SYS_writev:
    case SYS_sendfile:
    case SYS_ioctl: return Waits::kUnlessOnFile;
    case SYS_openat:
    case SYS_splice:
    case SYS_wait4:
    case SYS_waitid:
    case SYS_accept:
    case SYS_accept4:
    case SYS_connect:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_recvmmsg:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg:
    case SYS_mq_timedreceive:
    case SYS_mq_timedsend:
    case SYS_flock: return Waits::kMaybe;
    case SYS_fcntl: return operation == F_SETLKW || operation == F_OFD_SETLKW ? Waits::kMaybe : Waits::kNever;
    case SYS_futex: {
      const int command = operation & FUTEX_CMD_MASK;
      return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET ? Waits::kMaybe : Waits::kNever;
    }
    default: return Waits::kNever;
  }
}

}  // namespace

void let_program_decide_on_restart(ucontext_t& registers) {
  const arch::SystemCall call = arch::system_call_in(registers);
  const Waits kind = waits(call);
  if (kind == Waits::kNever) return;
  if (CheckedMemory memory; !arch::will_restart_system_call(registers, memory)) return;
  const std::optional<arch::KernelAction> next = next_handler_among(~interrupted_mask(registers));
  if (!next || (next->flags & SA_RESTART)) return;
  if (kind == Waits::kMaybe || !is_regular_file(static_cast<int>(call.first_argument)))
    arch::fail_system_call(registers, EINTR);
}

bool MaskedWait::was_overtaken(SignalMask unblocked) const {
  return count_ != before_ && next_handler_among(unblocked).has_value();
}

}  // namespace plumbline::run::signals
