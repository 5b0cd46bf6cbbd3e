// Preloaded for REALTIME and context-switches, whose samples can come while a thread is blocked. These are
// the calls that a handled signal cuts short even with SA_RESTART, by failing with EINTR or by doing only
// part of the job. While one runs, those sources keep quiet.
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/services.hpp"

using namespace plumbline::run;

namespace {

// None of these takes more than six arguments, or any that is not an integer or a pointer.
using Call = long (*)(long, long, long, long, long, long);

[[gnu::always_inline]] inline long wait_in(Call real, std::atomic<uint32_t>& label, const char* name, long a,
                                           long b, long c, long d, long e, long f) {
  if (label == 0) label = plumbline_services.label(name);
  plumbline_services.begin_wait(Cursor::caller(), label);
  const OpenCall outer = plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(&outer), label});
  const long result = real(a, b, c, d, e, f);
  plumbline_services.exchange_open_call(outer);
  plumbline_services.end_wait();
  return result;
}

}  // namespace

#define PLUMBLINE_BLOCKING_AS(name, shown)                                             \
  PLUMBLINE_NEXT_AS(name, Call)                                                        \
  PLUMBLINE_EXPORT long wrapped_##name(long, long, long, long, long, long) asm(#name); \
  long wrapped_##name(long a, long b, long c, long d, long e, long f) {                \
    static constinit std::atomic<uint32_t> label = 0;                                  \
    return wait_in(real_##name(), label, #shown, a, b, c, d, e, f);                    \
  }
#define PLUMBLINE_BLOCKING(name) PLUMBLINE_BLOCKING_AS(name, name)
// With the variant that _FORTIFY_SOURCE calls.
#define PLUMBLINE_BLOCKING_CHECKED(name) PLUMBLINE_BLOCKING(name) PLUMBLINE_BLOCKING_AS(__##name##_chk, name)

// Sleeping.
PLUMBLINE_BLOCKING(sleep)
PLUMBLINE_BLOCKING(usleep)
PLUMBLINE_BLOCKING(nanosleep)
PLUMBLINE_BLOCKING(clock_nanosleep)
PLUMBLINE_BLOCKING(thrd_sleep)

// Waiting for a signal.
PLUMBLINE_BLOCKING(pause)
PLUMBLINE_BLOCKING(sigsuspend)
PLUMBLINE_BLOCKING(sigpause)
PLUMBLINE_BLOCKING_AS(__xpg_sigpause, sigpause)
PLUMBLINE_BLOCKING(sigtimedwait)
PLUMBLINE_BLOCKING(sigwaitinfo)

// Waiting for descriptors.
PLUMBLINE_BLOCKING_CHECKED(poll)
PLUMBLINE_BLOCKING_CHECKED(ppoll)
PLUMBLINE_BLOCKING(select)
PLUMBLINE_BLOCKING(pselect)
PLUMBLINE_BLOCKING(epoll_wait)
PLUMBLINE_BLOCKING(epoll_pwait)
PLUMBLINE_BLOCKING(epoll_pwait2)

// Semaphores and queues.
PLUMBLINE_BLOCKING(sem_timedwait)
PLUMBLINE_BLOCKING(sem_clockwait)
PLUMBLINE_BLOCKING(semop)
PLUMBLINE_BLOCKING(semtimedop)
PLUMBLINE_BLOCKING(msgrcv)
PLUMBLINE_BLOCKING(msgsnd)
PLUMBLINE_BLOCKING(aio_suspend)
PLUMBLINE_BLOCKING_AS(aio_suspend64, aio_suspend)
PLUMBLINE_BLOCKING(gai_suspend)

// Sockets with a timeout fail, and a large transfer to or from a pipe, socket or device stops halfway.
PLUMBLINE_BLOCKING(accept)
PLUMBLINE_BLOCKING(accept4)
PLUMBLINE_BLOCKING(connect)
PLUMBLINE_BLOCKING_CHECKED(recv)
PLUMBLINE_BLOCKING_CHECKED(recvfrom)
PLUMBLINE_BLOCKING(recvmsg)
PLUMBLINE_BLOCKING(recvmmsg)
PLUMBLINE_BLOCKING(send)
PLUMBLINE_BLOCKING(sendto)
PLUMBLINE_BLOCKING(sendmsg)
PLUMBLINE_BLOCKING(sendmmsg)
PLUMBLINE_BLOCKING_CHECKED(read)
PLUMBLINE_BLOCKING(readv)
PLUMBLINE_BLOCKING(preadv2)
PLUMBLINE_BLOCKING_AS(preadv64v2, preadv2)
PLUMBLINE_BLOCKING(write)
PLUMBLINE_BLOCKING(writev)
PLUMBLINE_BLOCKING(pwritev2)
PLUMBLINE_BLOCKING_AS(pwritev64v2, pwritev2)
PLUMBLINE_BLOCKING(sendfile)
PLUMBLINE_BLOCKING_AS(sendfile64, sendfile)
PLUMBLINE_BLOCKING(splice)
PLUMBLINE_BLOCKING(vmsplice)
PLUMBLINE_BLOCKING(copy_file_range)
PLUMBLINE_BLOCKING(getrandom)

// Whatever a driver or a file system makes of a signal.
PLUMBLINE_BLOCKING(ioctl)
PLUMBLINE_BLOCKING(tcdrain)
PLUMBLINE_BLOCKING(fallocate)
PLUMBLINE_BLOCKING_AS(fallocate64, fallocate)
PLUMBLINE_BLOCKING(posix_fallocate)
PLUMBLINE_BLOCKING_AS(posix_fallocate64, posix_fallocate)
