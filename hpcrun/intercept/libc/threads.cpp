// Every way in which libc starts a thread for the program.
#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <threads.h>

#include <array>
#include <utility>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/versions.hpp"
#include "hpcrun/runtime/mpi_activity.hpp"
#include "hpcrun/runtime/thread.hpp"
#include "hpcrun/signals/sample_signal.hpp"

using namespace plumbline::run;

PLUMBLINE_NEXT(pthread_create)
PLUMBLINE_NEXT(pthread_cancel)
PLUMBLINE_NEXT(thrd_create)
PLUMBLINE_NEXT(mq_notify)

namespace {

// Before glibc 2.34, timer_create starts its helper thread through our pthread_create. That thread waits for
// the program's timers with the sample signal blocked, and our handler must not take them from it.
constinit thread_local bool is_creating_timer = false;

size_t stack_size_of(const pthread_attr_t* attributes) {
  // Attributes that set no size give the default.
  pthread_attr_t plain;
  pthread_attr_init(&plain);
  size_t size = 0;
  pthread_attr_getstacksize(attributes ? attributes : &plain, &size);
  pthread_attr_destroy(&plain);
  return size;
}

[[gnu::noinline]] void begin(Thread& thread) {
  plumbline_mpi_activity.is_own_thread = thread.start_with.is_of_mpi;
  thread.start_pthread(thread.start_with.stack_size);
  if (std::atomic<int>* has_started = thread.start_with.has_started) {
    *has_started = 1;
    sys(SYS_futex, has_started, FUTEX_WAKE_PRIVATE, 1);
  }
}

// It ends in a tail call, so the thread's stack is just as it would have been.
void* run_thread(void* opaque) {
  Thread& thread = *static_cast<Thread*>(opaque);
  begin(thread);
  return thread.start_with.function(thread.start_with.argument);
}

// `create(function, argument)` starts the thread, and returns 0 if it did.
template <typename Create>
int create_measured(void* (*function)(void*), void* argument, size_t stack_size, const Create& create) {
  Thread* thread = process.is_measured() && !is_creating_timer ? Thread::acquire() : nullptr;
  if (!thread) return create(function, argument);
  // The new thread's perf event has the lowest free descriptor for a moment. Unless the creator waits, its
  // next `open` could get another number than without us.
  const bool waits = process.settings.opens_descriptors();
  std::atomic<int> has_started = 0;
  thread->start_with = {function, argument, stack_size, waits ? &has_started : nullptr,
                        plumbline_mpi_activity.is_at_work()};
  const int error = create(run_thread, thread);
  if (error != 0) thread->give_back();
  while (error == 0 && waits && !has_started) sys(SYS_futex, &has_started, FUTEX_WAIT_PRIVATE, 0, nullptr);
  return error;
}

// libc starts the threads of SIGEV_THREAD itself, and their one argument is the program's. So each
// distinct function gets a trampoline of its own, for as long as they last.
using Notification = void (*)(sigval);
constexpr size_t kTrampolines = 32;
std::atomic<Notification> notifications[kTrampolines];

[[gnu::noinline]] void begin_notification_thread() {
  // Its stack's size is not known here, so every page of it is checked before it is read.
  if (Thread* thread = process.is_measured() && !Thread::current() ? Thread::acquire() : nullptr)
    thread->start_pthread(0);
}

template <size_t kIndex>
void trampoline(sigval value) {
  begin_notification_thread();
  notifications[kIndex].load()(value);
}

constexpr auto kTrampolineAt = []<size_t... kIndices>(std::index_sequence<kIndices...>) {
  return std::array{trampoline<kIndices>...};
}
(std::make_index_sequence<kTrampolines>());

sigevent with_trampoline(sigevent event) {
  for (size_t index = 0; event.sigev_notify == SIGEV_THREAD && index < kTrampolines; ++index) {
    Notification known = nullptr;
    if (notifications[index].compare_exchange_strong(known, event.sigev_notify_function) ||
        known == event.sigev_notify_function) {
      event.sigev_notify_function = kTrampolineAt[index];
      break;
    }
  }
  return event;
}

int create_timer(int (*real)(clockid_t, sigevent*, void*), clockid_t clock, sigevent* event, void* timer) {
  if (!event) return real(clock, event, timer);
  sigevent ours = with_trampoline(*event);
  is_creating_timer = true;
  const int result = real(clock, &ours, timer);
  is_creating_timer = false;
  return result;
}

}  // namespace

PLUMBLINE_EXPORT int pthread_create(pthread_t* handle, const pthread_attr_t* attributes,
                                    void* (*function)(void*), void* argument) noexcept {
  return create_measured(function, argument, stack_size_of(attributes), [&](auto* start, void* opaque) {
    return real_pthread_create()(handle, attributes, start, opaque);
  });
}

PLUMBLINE_EXPORT int thrd_create(thrd_t* handle, thrd_start_t function, void* argument) {
  // The two kinds of function differ only in how much of the result register counts.
  using Untyped = void (*)();
  return create_measured(reinterpret_cast<void* (*)(void*)>(reinterpret_cast<Untyped>(function)), argument,
                         stack_size_of(nullptr), [&](auto* start, void* opaque) {
                           const auto typed =
                               reinterpret_cast<thrd_start_t>(reinterpret_cast<Untyped>(start));
                           return real_thrd_create()(handle, typed, opaque);
                         });
}

// The old version's timer is an int.
PLUMBLINE_CHANGED_ON_X86(timer_create, "GLIBC_2.3.3", int, (clockid_t clock, sigevent* event, void* timer),
                         create_timer(real, clock, event, timer))
#if defined(__x86_64__)
// The new one got a second number when it moved from librt to libc.
PLUMBLINE_EXPORT_AS(versioned_moved_timer_create, "timer_create@GLIBC_2.34")
int versioned_moved_timer_create(clockid_t clock, sigevent* event, void* timer) {
  return versioned_new_timer_create(clock, event, timer);
}
#endif

PLUMBLINE_EXPORT int mq_notify(mqd_t queue, const sigevent* event) noexcept {
  if (!event) return real_mq_notify()(queue, event);
  const sigevent ours = with_trampoline(*event);
  return real_mq_notify()(queue, &ours);
}

PLUMBLINE_EXPORT int pthread_cancel(pthread_t victim) {
  // A thread that cancels itself may not come back from the call, unless cancellation is deferred.
  int type = PTHREAD_CANCEL_DEFERRED;
  pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &type);
  const int result = real_pthread_cancel()(victim);
  signals::reclaim_sample_signal();
  pthread_setcanceltype(type, nullptr);
  return result;
}
