// Preloaded for REALTIME and context-switches, whose samples can come while a thread is blocked. These are
// the calls that a handled signal cuts short even with SA_RESTART, by failing with EINTR or by doing only
// part of the job. While one runs, those sources keep quiet.
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/label.hpp"

using namespace plumbline::run;

#define BLOCKING_AS(name, shown, role)                                                            \
  PLUMBLINE_WRAP_ANY(name) {                                                                      \
    static constinit Label label(#shown, plumbline::ContextRole::role);                           \
    plumbline_services.begin_wait(Cursor::caller(), label.id());                                  \
    const OpenCall outer =                                                                        \
        plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(&outer), label.id()}); \
    const long result = real_##name()(a, b, c, d, e, f);                                          \
    plumbline_services.exchange_open_call(outer);                                                 \
    plumbline_services.end_wait();                                                                \
    return result;                                                                                \
  }
#define BLOCKING(name, role) BLOCKING_AS(name, name, role)
// With the variant that _FORTIFY_SOURCE calls.
#define BLOCKING_CHECKED(name, role) BLOCKING(name, role) BLOCKING_AS(__##name##_chk, name, role)

// Sleeping.
BLOCKING(sleep, kSleep)
BLOCKING(usleep, kSleep)
BLOCKING(nanosleep, kSleep)
BLOCKING(clock_nanosleep, kSleep)
BLOCKING(thrd_sleep, kSleep)

// Waiting for a signal.
BLOCKING(pause, kWait)
BLOCKING(sigsuspend, kWait)
BLOCKING(sigpause, kWait)
BLOCKING_AS(__xpg_sigpause, sigpause, kWait)
BLOCKING(sigtimedwait, kWait)
BLOCKING(sigwaitinfo, kWait)

// Waiting for descriptors.
BLOCKING_CHECKED(poll, kWait)
BLOCKING_CHECKED(ppoll, kWait)
BLOCKING(select, kWait)
BLOCKING(pselect, kWait)
BLOCKING(epoll_wait, kWait)
BLOCKING(epoll_pwait, kWait)
BLOCKING(epoll_pwait2, kWait)

// Semaphores and queues.
BLOCKING(sem_timedwait, kWait)
BLOCKING(sem_clockwait, kWait)
BLOCKING(semop, kWait)
BLOCKING(semtimedop, kWait)
BLOCKING(msgrcv, kWait)
BLOCKING(msgsnd, kPlain)
BLOCKING(aio_suspend, kWait)
BLOCKING_AS(aio_suspend64, aio_suspend, kWait)
BLOCKING(gai_suspend, kWait)

// Sockets with a timeout fail, and a large transfer to or from a pipe, socket or device stops halfway.
BLOCKING(accept, kPlain)
BLOCKING(accept4, kPlain)
BLOCKING(connect, kPlain)
BLOCKING_CHECKED(recv, kPlain)
BLOCKING_CHECKED(recvfrom, kPlain)
BLOCKING(recvmsg, kPlain)
BLOCKING(recvmmsg, kPlain)
BLOCKING(send, kPlain)
BLOCKING(sendto, kPlain)
BLOCKING(sendmsg, kPlain)
BLOCKING(sendmmsg, kPlain)
BLOCKING_CHECKED(read, kFileIo)
BLOCKING(readv, kFileIo)
BLOCKING(preadv2, kFileIo)
BLOCKING_AS(preadv64v2, preadv2, kFileIo)
BLOCKING(write, kFileIo)
BLOCKING(writev, kFileIo)
BLOCKING(pwritev2, kFileIo)
BLOCKING_AS(pwritev64v2, pwritev2, kFileIo)
BLOCKING(sendfile, kFileIo)
BLOCKING_AS(sendfile64, sendfile, kFileIo)
BLOCKING(splice, kFileIo)
BLOCKING(vmsplice, kPlain)
BLOCKING(copy_file_range, kFileIo)
BLOCKING(getrandom, kPlain)

// Whatever a driver or a file system makes of a signal.
BLOCKING(ioctl, kPlain)
BLOCKING(tcdrain, kPlain)
BLOCKING(fallocate, kFileIo)
BLOCKING_AS(fallocate64, fallocate, kFileIo)
BLOCKING(posix_fallocate, kFileIo)
BLOCKING_AS(posix_fallocate64, posix_fallocate, kFileIo)
