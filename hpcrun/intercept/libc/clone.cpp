// The ways to make a thread or a process that go round pthread_create and fork.
#include <sched.h>
#include <unistd.h>

#include <cstdarg>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/lifecycle.hpp"

using namespace plumbline::run;
using plumbline::measurement::Ending;

using Syscall = long (*)(long, long, long, long, long, long, long);

PLUMBLINE_NEXT(clone)
PLUMBLINE_NEXT_AS(syscall, Syscall)

namespace {

struct CloneStart {
  int (*function)(void*);
  void* argument;
};

int run_cloned_thread(void* opaque) {
  Thread& thread = *static_cast<Thread*>(opaque);
  thread.start(plumbline::measurement::Entry::kApplicationThread, {}, false);
  const void* status = thread.start_with.function(thread.start_with.argument);
  thread.finish();
  return static_cast<int>(reinterpret_cast<intptr_t>(status));
}

int run_cloned_process(void* opaque) {
  const CloneStart start = *static_cast<CloneStart*>(opaque);
  after_fork_in_child();
  const int status = start.function(start.argument);
  end_process(Ending::kExited, status & 0xFF, {});
  return status;
}

template <typename Fork>
[[gnu::noinline]] auto measured_fork(const Fork& fork) {
  before_fork();
  const auto child = fork();
  (child == 0 ? after_fork_in_child : after_fork_in_parent)();
  return child;
}

// A child that shares descriptors or memory with its parent cannot have state of ours to itself.
bool is_plain_copy(long flags) { return !(flags & (CLONE_VM | CLONE_FILES | CLONE_SETTLS)); }

[[gnu::noinline]] long fork_by_system_call(long number, long a, long b, long c, long d, long e) {
  return measured_fork([&] { return real_syscall()(number, a, b, c, d, e, 0); });
}

[[gnu::noinline]] void before_exit_group(long status) {
  end_process(Ending::kExited, status & 0xFF, Cursor::caller());
}

}  // namespace

PLUMBLINE_EXPORT int clone(int (*function)(void*), void* stack, int flags, void* argument, ...) noexcept {
  va_list rest;
  va_start(rest, argument);
  void* parent_tid = va_arg(rest, void*);
  void* storage = va_arg(rest, void*);
  void* child_tid = va_arg(rest, void*);
  va_end(rest);

  const bool is_followed = function && stack && process.is_measured();
  Thread* thread =
      is_followed && (flags & CLONE_THREAD) && (flags & CLONE_FILES) ? Thread::acquire() : nullptr;
  if (thread) {
    thread->start_with = {reinterpret_cast<void* (*)(void*)>(reinterpret_cast<void (*)()>(function)),
                          argument};
    const int tid = real_clone()(run_cloned_thread, stack, flags, thread, parent_tid, storage, child_tid);
    if (tid < 0) thread->give_back();
    return tid;
  }
  if (!is_followed || !is_plain_copy(flags)) {
    return real_clone()(function, stack, flags, argument, parent_tid, storage, child_tid);
  }
  CloneStart start{function, argument};
  return measured_fork(
      [&] { return real_clone()(run_cloned_process, stack, flags, &start, parent_tid, storage, child_tid); });
}

PLUMBLINE_WRAP_NEXT(_Fork, pid_t, ()) { return measured_fork(real__Fork()); }

// Not variadic, so that it can end in a tail call: a child with a new stack returns through it too.
PLUMBLINE_WRAPPER(syscall, long, (long number, long a, long b, long c, long d, long e, long f)) {
#ifdef SYS_fork
  if (number == SYS_fork) return fork_by_system_call(number, a, b, c, d, e);
#endif
  if (number == SYS_clone && is_plain_copy(a) && b == 0) return fork_by_system_call(number, a, b, c, d, e);
  if (number == SYS_exit_group) before_exit_group(a);
  return real_syscall()(number, a, b, c, d, e, f);
}
