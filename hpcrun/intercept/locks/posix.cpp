// The locks of POSIX and of C11. Each is first tried, and only a call that then has to wait is timed.
#include <threads.h>

#include <cerrno>

#include "hpcrun/intercept/locks/contention.hpp"
#include "hpcrun/intercept/versions.hpp"

using namespace plumbline::run;

#define LOCK(name, attempt, busy)                                               \
  PLUMBLINE_NEXT_AS(attempt, int (*)(void*))                                    \
  PLUMBLINE_WRAP_NEXT(name, int, (void* lock)) {                                \
    locks::note_acquisition(lock);                                              \
    if (const int result = real_##attempt()(lock); result != (busy)) [[likely]] \
      return result;                                                            \
    WAIT_FOR(lock, name, real_##name(), lock)                                   \
  }

// These are not tried, since that would pass over the check of their deadline.
#define TIMED_LOCK(name)                                                  \
  PLUMBLINE_WRAP_NEXT(name, int, (void* lock, long second, long third)) { \
    locks::note_acquisition(lock);                                        \
    WAIT_FOR(lock, name, real_##name(), lock, second, third)              \
  }

#define UNLOCK(name) \
  PLUMBLINE_WRAP_NEXT(name, int, (void* lock)) { RELEASE(lock, name, real_##name(), lock) }

LOCK(pthread_mutex_lock, pthread_mutex_trylock, EBUSY)
TIMED_LOCK(pthread_mutex_timedlock)
TIMED_LOCK(pthread_mutex_clocklock)
UNLOCK(pthread_mutex_unlock)

LOCK(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, EBUSY)
LOCK(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, EBUSY)
TIMED_LOCK(pthread_rwlock_timedrdlock)
TIMED_LOCK(pthread_rwlock_timedwrlock)
TIMED_LOCK(pthread_rwlock_clockrdlock)
TIMED_LOCK(pthread_rwlock_clockwrlock)
UNLOCK(pthread_rwlock_unlock)

LOCK(pthread_spin_lock, pthread_spin_trylock, EBUSY)
UNLOCK(pthread_spin_unlock)

LOCK(mtx_lock, mtx_trylock, thrd_busy)
TIMED_LOCK(mtx_timedlock)
UNLOCK(mtx_unlock)

namespace {

// Waiting for a condition releases the mutex too.
[[gnu::always_inline]] inline void settle(const void* mutex) {
  if (!locks::Debt::of(mutex).is_of(mutex)) return;
  static constinit Label label("<release for a condition>", plumbline::ContextRole::kRuntime);
  locks::call_within<locks::Release>(mutex, Cursor::caller(), label, [] {});
}

}  // namespace

PLUMBLINE_CHANGED_ON_X86(pthread_cond_wait, "GLIBC_2.3.2", int, (void* condition, void* mutex),
                         (settle(mutex), real(condition, mutex)))
PLUMBLINE_CHANGED_ON_X86(pthread_cond_timedwait, "GLIBC_2.3.2", int,
                         (void* condition, void* mutex, void* until),
                         (settle(mutex), real(condition, mutex, until)))
PLUMBLINE_WRAP_NEXT(pthread_cond_clockwait, int, (void* condition, void* mutex, int clock, void* until)) {
  settle(mutex);
  return real_pthread_cond_clockwait()(condition, mutex, clock, until);
}
