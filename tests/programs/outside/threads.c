/* Programs without MPI that hang in known ways, or are only slow. Each prints "ready" when it is about to. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../burn.h"

#define NAMED __attribute__((noinline))

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both;

NAMED void* forwards(void* unused) {
  pthread_mutex_lock(&first);
  pthread_barrier_wait(&both);
  pthread_mutex_lock(&second); /* wants the second */
  return unused;
}

NAMED void* backwards(void* unused) {
  pthread_mutex_lock(&second);
  pthread_barrier_wait(&both);
  pthread_mutex_lock(&first); /* wants the first */
  return unused;
}

NAMED void spin(void) {
  for (volatile int is_done = 0; !is_done;) continue; /* spins */
}

NAMED void assemble(void) { burn(0.1); }
NAMED void solve(void) { burn(0.2); }

NAMED void* step_for_ever(void* unused) {
  for (;; solve()) assemble();
  return unused;
}

/* Any signal, or any stop, would cut these short. */
NAMED void sleep_undisturbed(void) {
  struct epoll_event event;
  const int polled = poll(NULL, 0, 700), waited = epoll_wait(epoll_create(1), &event, 1, 700);
  const int child = wait(NULL);
  printf("%d %d %d %d\n", polled, waited, child, errno == ECHILD);
}

int main(int argc, char** argv) {
  puts("ready"), fflush(stdout);
  pthread_t one, other;
  if (strcmp(argv[1], "mutexes") == 0) {
    pthread_barrier_init(&both, NULL, 2);
    pthread_create(&one, NULL, forwards, NULL);
    pthread_create(&other, NULL, backwards, NULL);
    pthread_join(one, NULL);
  }
  if (strcmp(argv[1], "slow") == 0) {
    pthread_create(&one, NULL, step_for_ever, NULL);
    pthread_join(one, NULL);
  }
  while (strcmp(argv[1], "naps") == 0) usleep(900000);
  if (strcmp(argv[1], "spin") == 0) spin();
  if (strcmp(argv[1], "undisturbed") == 0) sleep_undisturbed();
  return 0 * argc;
}
