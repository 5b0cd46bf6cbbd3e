#include "hpcrun/signals/signal_stack.hpp"

#include <cerrno>

namespace plumbline::run::signals {
namespace {

bool handlers_stay_on_our_stack = false;

Range range_of(const stack_t& stack) {
  const auto start = reinterpret_cast<uintptr_t>(stack.ss_sp);
  return stack.ss_flags & SS_DISABLE ? Range{} : Range{start, start + stack.ss_size};
}

stack_t stack_of(Range range) {
  return {.ss_sp = reinterpret_cast<void*>(range.start),
          .ss_flags = range.start == range.end ? SS_DISABLE : 0,
          .ss_size = range.end - range.start};
}

// Where a handler's frame has to end, or 0 if the kernel has put it in a good place.
uintptr_t end_of_frame(const ucontext_t& registers, bool wants_alternate_stack) {
  const Range kernels = range_of(registers.uc_stack);
  const uintptr_t sp = arch::saved_register(registers, arch::kSp);
  const bool has_switched =
      kernels.contains(reinterpret_cast<uintptr_t>(&registers)) && !kernels.contains(sp);
  if (!has_switched) return 0;
  if (wants_alternate_stack) {
    const SignalStack* ours = SignalStack::of(registers.uc_stack);
    if (!ours || handlers_stay_on_our_stack) return 0;
    if (ours->programs().end != 0 && !ours->programs().contains(sp)) return ours->programs().end;
  }
  return sp - arch::kRedZone;
}

}  // namespace

void SignalStack::install() {
  const stack_t ours = stack_of(range());
  stack_t before{};
  if (sys(SYS_sigaltstack, &ours, &before) == 0 && of(before) != this) programs_ = range_of(before);
}

void SignalStack::remove() {
  const stack_t programs = stack_of(programs_);
  stack_t before{};
  // If the program has set a stack by a raw system call, that one is put back.
  if (sys(SYS_sigaltstack, &programs, &before) == 0 && of(before) != this)
    sys(SYS_sigaltstack, &before, nullptr);
}

int SignalStack::exchange(const stack_t* wanted, stack_t* before) {
  stack_t current{};
  sys(SYS_sigaltstack, nullptr, &current);
  SignalStack* self = of(current);
  if (!self) return static_cast<int>(-sys(SYS_sigaltstack, wanted, before));

  const bool is_on_it = self->programs_.contains(reinterpret_cast<uintptr_t>(&current));
  stack_t old = stack_of(self->programs_);
  if (is_on_it) old.ss_flags |= SS_ONSTACK;
  if (wanted) {
    if (!is_readable(reinterpret_cast<uintptr_t>(wanted))) return EFAULT;
    if (is_on_it) return EPERM;
    if (wanted->ss_flags != 0 && wanted->ss_flags != SS_ONSTACK && wanted->ss_flags != SS_DISABLE) {
      // Only the kernel can do SS_AUTODISARM, so we make way. It also refuses what is not valid.
      if (const long result = sys(SYS_sigaltstack, wanted, nullptr); failed(result))
        return static_cast<int>(-result);
    } else if (wanted->ss_flags != SS_DISABLE && wanted->ss_size < arch::kSmallestSignalStack) {
      return ENOMEM;
    }
    const SignalsBlocked blocked;
    self->programs_ = range_of(*wanted);
  }
  if (before) *before = old;
  return 0;
}

void deliver(arch::Handler handler, int signal, siginfo_t& info, ucontext_t& registers, SignalMask mask,
             bool wants_alternate_stack) {
  // If there is no room there, the copy faults while SIGSEGV is blocked, and the process dies as it would
  // have.
  arch::enter_handler(handler, signal, &info, &registers, mask, range_of(registers.uc_stack).end,
                      end_of_frame(registers, wants_alternate_stack));
}

void keep_handlers_on_our_stack() { handlers_stay_on_our_stack = true; }

}  // namespace plumbline::run::signals
