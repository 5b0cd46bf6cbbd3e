#include "hpcrun/loadmap/this_process.hpp"

#include "hpcrun/unwind/recovery.hpp"
#include "hpcrun/unwind/steps.hpp"

extern "C" void* __libc_stack_end;

namespace plumbline::run {

constinit RuleCache ThisProcess::rules_;

uintptr_t ThisProcess::initial_stack_pointer() { return reinterpret_cast<uintptr_t>(__libc_stack_end); }

template class Walker<ThisProcess>;

}  // namespace plumbline::run
