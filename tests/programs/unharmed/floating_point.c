/* Prints the floating-point state and errno wherever our code may just have run. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void show(const char* place) {
  const int error = errno;
  dprintf(STDOUT_FILENO, "%s: %d %d %d %d\n", place, fetestexcept(FE_ALL_EXCEPT), fegetexcept(), fegetround(),
          error);
}

static void* work(void* place) {
  show(place);
  errno = EDOM;
  for (volatile long step = 0; step < 10000000; ++step) continue;
  for (int count = 0; count < 20000; ++count) free(malloc(100));
  usleep(2000);
  show("after work");
  return NULL;
}

static void at_exit(void) { show("exit"); }

int main(void) {
  show("main");
  feenableexcept(FE_ALL_EXCEPT);
  fesetround(FE_UPWARD);
  atexit(at_exit);
  pthread_t thread;
  pthread_create(&thread, NULL, work, "thread");
  pthread_join(thread, NULL);
  work("joined");
  dlclose(dlopen("libanl.so.1", RTLD_NOW));
  execl("/no/such/program", "none", NULL);
  show("no exec");
  if (fork() == 0) return work("child") != NULL;
  int status;
  wait(&status);
  show("parent");
  return status;
}
