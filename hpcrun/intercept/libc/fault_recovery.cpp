// The calls by which a program's handler recovers from a fault: it jumps away, or opens the page and returns.
#include <sys/mman.h>

#include <csetjmp>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/thread.hpp"

using namespace plumbline::run;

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
