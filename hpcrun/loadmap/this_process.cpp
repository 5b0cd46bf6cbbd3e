#include "hpcrun/loadmap/this_process.hpp"

#include "hpcrun/unwind/recovery.hpp"
#include "hpcrun/unwind/steps.hpp"

extern "C" void* __libc_stack_end;

namespace plumbline::run {

constinit RuleCache ThisProcess::rules_;

void ThisProcess::learn_roots() {
  uintptr_t stack[32];
  ucontext_t registers{};
  registers.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = sizeof stack};
  makecontext(
      &registers, [] {}, 0);
  coroutine_return_address_ = arch::kHasLinkRegister
                                  ? arch::saved_register(registers, arch::kReturnAddress)
                                  : Memory::word_at(arch::saved_register(registers, arch::kSp));
}

uintptr_t ThisProcess::initial_stack_pointer() { return reinterpret_cast<uintptr_t>(__libc_stack_end); }

template class Walker<ThisProcess>;

}  // namespace plumbline::run
