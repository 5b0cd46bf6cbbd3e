// The calls in which a thread waits for the rest of its team, or for its tasks. Time within the runtime is
// then shown as waiting; tasks that it runs meanwhile lie under their own origins.
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/openmp/constructs.hpp"

using namespace plumbline::run;
using namespace plumbline::run::openmp;

namespace {

[[gnu::always_inline]] inline long wait_for_team(EntryPoint& entry, long a, long b, long c, long d, long e,
                                                 long f, long g) {
  const auto real =
      entry.real<long (*)(long, long, long, long, long, long, long)>(__builtin_return_address(0));
  Thread* thread = Thread::current();
  if (!thread) return real(a, b, c, d, e, f, g);
  OpenCall outer;
  outer = std::exchange(thread->call, {reinterpret_cast<uintptr_t>(&outer), kNoLabel, labels::barrier.id()});
  const long result = real(a, b, c, d, e, f, g);
  thread->call = outer;
  return result;
}

}  // namespace

#define PLUMBLINE_WAIT(name)                                                           \
  PLUMBLINE_OPENMP_ENTRY(name, kOpenMpWait)                                            \
  PLUMBLINE_EXPORT long name(long a, long b, long c, long d, long e, long f, long g) { \
    return wait_for_team(entry_##name, a, b, c, d, e, f, g);                           \
  }

PLUMBLINE_WAIT(GOMP_barrier)
PLUMBLINE_WAIT(GOMP_barrier_cancel)
PLUMBLINE_WAIT(GOMP_loop_end)
PLUMBLINE_WAIT(GOMP_loop_end_cancel)
PLUMBLINE_WAIT(GOMP_sections_end)
PLUMBLINE_WAIT(GOMP_sections_end_cancel)
PLUMBLINE_WAIT(GOMP_single_copy_start)
PLUMBLINE_WAIT(GOMP_single_copy_end)
PLUMBLINE_WAIT(GOMP_taskwait)
PLUMBLINE_WAIT(GOMP_taskwait_depend)
PLUMBLINE_WAIT(GOMP_taskgroup_end)
PLUMBLINE_WAIT(GOMP_workshare_task_reduction_unregister)

PLUMBLINE_WAIT(__kmpc_barrier)
PLUMBLINE_WAIT(__kmpc_cancel_barrier)
PLUMBLINE_WAIT(__kmpc_reduce)
PLUMBLINE_WAIT(__kmpc_reduce_nowait)
PLUMBLINE_WAIT(__kmpc_end_reduce)
PLUMBLINE_WAIT(__kmpc_copyprivate)
PLUMBLINE_WAIT(__kmpc_omp_taskwait)
PLUMBLINE_WAIT(__kmpc_omp_wait_deps)
PLUMBLINE_WAIT(__kmpc_end_taskgroup)
