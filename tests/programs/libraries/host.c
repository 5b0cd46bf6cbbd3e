/* Opens the library argv[2] and works in it, at the time in its life that argv[1] names. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../burn.h"

static void (*kernel)(long);
static const char* library;

static void open_and_leave_folder(void) {
  kernel = (void (*)(long))dlsym(dlopen(library, RTLD_NOW), "kernel");
  if (!kernel || chdir("/") != 0) abort();
}

__attribute__((noinline)) static void work(void) {
  if (!kernel) open_and_leave_folder();
  const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < start + 0.15) kernel(5000000);
}

static void* work_when_alone(void* argument) {
  for (char path[1]; readlink("/proc/self/exe", path, sizeof path) > 0;) usleep(1000);
  work();
  return argument;
}

__attribute__((constructor)) static void before_main(int argc, char** argv) {
  library = argv[argc - 1];
  if (strcmp(argv[1], "constructor") == 0) work();
}

int main(int argc, char** argv) {
  const char* when = argv[argc - 2];
  if (strcmp(when, "chdir") == 0 && chdir("lib") != 0) abort();
  if (strcmp(when, "main") == 0 || strcmp(when, "chdir") == 0) work();
  if (strcmp(when, "exit") == 0) atexit(work);
  if (strcmp(when, "fork") == 0) {
    open_and_leave_folder();
    if (fork() == 0) work();
    wait(NULL);
  }
  if (strcmp(when, "alone") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, work_when_alone, NULL);
    pthread_exit(NULL);
  }
}
