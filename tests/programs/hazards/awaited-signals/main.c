/* The process signals itself and then waits for that signal, by each call that takes a mask. */
#include "../hazard.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static volatile sig_atomic_t handled;
static sigset_t none;
static int epoll;

static void count(int signal) { handled += signal == SIGUSR1; }

static int by_sigsuspend(void) { return sigsuspend(&none); }
static int by_sigpause(void) { return sigpause(SIGUSR1); }
static int by_ppoll(void) { return ppoll(NULL, 0, NULL, &none); }
static int by_pselect(void) { return pselect(0, NULL, NULL, NULL, NULL, &none); }
static int by_epoll(void) { return epoll_pwait(epoll, &(struct epoll_event){0}, 1, -1, &none); }

/* A good part of this loop's time is within the call, so some of its ticks come there. */
static void await_signals(int (*wait_for_it)(void)) {
  const pid_t self = getpid();
  for (const double end = seconds_on(CLOCK_MONOTONIC) + 0.2; seconds_on(CLOCK_MONOTONIC) < end;) {
    handled = 0;
    CHECK(kill(self, SIGUSR1) == 0);
    CHECK(wait_for_it() == -1 && errno == EINTR);
    CHECK(handled == 1);
  }
}

static NOINLINE void work(void) { burn(0.3); }

int main(void) {
  struct sigaction action = {.sa_handler = count};
  sigaddset(&action.sa_mask, SIGUSR1);
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && sigprocmask(SIG_BLOCK, &action.sa_mask, NULL) == 0);
  CHECK((epoll = epoll_create1(0)) >= 0);
  await_signals(by_sigsuspend);
  await_signals(by_sigpause);
  await_signals(by_ppoll);
  await_signals(by_pselect);
  await_signals(by_epoll);
  work();
  puts("every handler had run");
}
