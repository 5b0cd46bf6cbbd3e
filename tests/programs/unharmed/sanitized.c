/* Uses threads, signals, files, libraries, fork and exec. With "bug", it then has one that each sanitizer
 * finds. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../burn.h"

#define KEPT __attribute__((noinline))

/* We must find that this is missing before the sanitizer has started. */
void GOMP_barrier(void) __attribute__((weak));

static volatile sig_atomic_t signals;
static void on_signal(int signal) { ++signals; }

KEPT void* work(void* unused) {
  burn(0.06);
  return unused;
}

void* volatile kept;
KEPT void allocates(void) {
  kept = malloc(300000);
  free(kept);
  kept = calloc(2, 100000);
}

KEPT void writes(void) {
  const int file = open("/dev/null", O_WRONLY);
  if (write(file, kept, 5000) != 5000) abort();
  close(file);
}

static void wait_for(pid_t child) {
  int status;
  waitpid(child, &status, 0);
  printf("child %d\n", status);
  fflush(stdout);
}

static void behaves(char* self) {
  pthread_t thread;
  if (GOMP_barrier) GOMP_barrier();
  pthread_create(&thread, NULL, work, NULL);
  work(NULL);
  pthread_join(thread, NULL);
  allocates();
  writes();
  signal(SIGUSR1, on_signal);
  raise(SIGUSR1);
  const int slept = usleep(20000);
  printf("slept %d, signals %d, library %d\n", slept, signals, dlopen("libanl.so.1", RTLD_NOW) != NULL);
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) exit(3);
  wait_for(child);
  if ((child = fork()) == 0) execl(self, self, "again", NULL);
  wait_for(child);
  /* A program without a sanitizer must not inherit ours. */
  printf("inherited %d\n", system("grep -Eq 'san[.-]' /proc/self/maps") == 0);
}

static char shared[8];
static int turn;

KEPT void* races(void* unused) {
  if (read(open("/dev/zero", O_RDONLY), shared, sizeof shared) < 0) abort();
  __atomic_store_n(&turn, 1, __ATOMIC_RELAXED);
  return unused;
}

KEPT void misbehaves(const char* sanitizer, int one) {
  if (!strcmp(sanitizer, "thread")) {
    pthread_t thread;
    pthread_create(&thread, NULL, races, NULL);
    while (!__atomic_load_n(&turn, __ATOMIC_RELAXED)) continue;
    shared[0] = 1;
    pthread_join(thread, NULL);
    return;
  }
  char* volatile block = malloc(8);
  if (!strcmp(sanitizer, "address") && read(open("/dev/zero", O_RDONLY), block, 8 + one) < 0) abort();
  if (!strcmp(sanitizer, "memory") && write(open("/dev/null", O_WRONLY), block, 8) < 0) abort();
  if (!strcmp(sanitizer, "undefined")) printf("%d\n", INT_MAX + one);
  /* Enough that no stale pointer can hide the leak. */
  for (int count = 0; count < 10; ++count) block = malloc(8);
}

int main(int argc, char** argv) {
  if (argc == 1) behaves(argv[0]);
  if (argc == 2) puts(argv[1]);
  if (argc == 3) misbehaves(argv[2], argc - 2);
  return 0;
}
