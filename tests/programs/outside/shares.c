/* Planted times for a sampler outside the process. It is C and C++. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../burn.h"

#define NAMED __attribute__((noinline))

NAMED void light(void) { burn(0.2); }
NAMED void heavy(void) { burn(0.4); }
NAMED void* in_thread(void* unused) { return burn(0.3), unused; }

NAMED void team(void) {
#pragma omp parallel num_threads(2)
  burn(0.1);
}

NAMED int with_large_frame(double seconds) {
  volatile char frame[1 << 20];
  frame[0] = 0;
  burn(seconds);
  return frame[0];
}

NAMED int first_caller(void) { return with_large_frame(0.3) + 1; }
NAMED int second_caller(void) { return with_large_frame(0.6) + 2; }

NAMED int descend(int depth) {
  volatile char frame[256];
  frame[0] = 0;
  if (depth == 0) burn(0.4);
  return (depth == 0 ? 0 : descend(depth - 1)) + frame[0];
}

/* Two callers take quick turns, and each has a callee of its own. Only they fit in the copy of a stack. */
NAMED int beyond_copy(void (*callee)(void)) {
  volatile char frame[1 << 17];
  frame[0] = 0;
  callee();
  return frame[0];
}

NAMED void left_callee(void) { burn(0.0003); }
NAMED void right_callee(void) { burn(0.0004); }
NAMED int left_caller(void) { return beyond_copy(left_callee) + 1; }
NAMED int right_caller(void) { return beyond_copy(right_callee) + 2; }

NAMED void in_kernel(void) {
  FILE* source = fopen("/dev/urandom", "r");
  static char bytes[1 << 16];
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < 0.6 && fread(bytes, sizeof bytes, 1, source)) continue;
}

NAMED void* briefly(void* unused) { return burn(0.001), unused; }

static void run_thread(void* (*function)(void*)) {
  pthread_t thread;
  pthread_create(&thread, NULL, function, NULL);
  pthread_join(thread, NULL);
}

#ifdef OPENS
NAMED void use_library(const char* path) {
  void* library = dlopen(path, RTLD_NOW);
  ((void (*)(void))dlsym(library, "enter"))();
  dlclose(library);
}
#endif

int main(int argc, char** argv) {
  for (int at = 1; at < argc; ++at) {
    const char* word = argv[at];
    if (strcmp(word, "shares") == 0) light(), heavy(), run_thread(in_thread), team();
    if (strcmp(word, "light") == 0) light();
    if (strcmp(word, "deep") == 0) first_caller(), second_caller(), descend(300);
    for (int left = strcmp(word, "turns") == 0 ? 1500 : 0; left > 0; --left) left_caller(), right_caller();
    if (strcmp(word, "kernel") == 0) in_kernel();
    for (int left = strcmp(word, "brief") == 0 ? 500 : 0; left > 0; --left) run_thread(briefly);
    if (strcmp(word, "fork") == 0 && fork() == 0) heavy(), _exit(0);
    if (strcmp(word, "wait") == 0) printf("%d\n", wait(NULL) > 0);
    if (strcmp(word, "pid") == 0) printf("%d\n", getpid());
    if (strcmp(word, "echo") == 0) printf("%c\n", getchar()), fflush(stdout);
    if (strcmp(word, "fail") == 0) return 7;
    if (strcmp(word, "die") == 0) raise(SIGUSR1);
    if (strcmp(word, "exec") == 0) execv(argv[at + 1], argv + at + 1);
#ifdef OPENS
    if (strstr(word, ".so")) use_library(word);
#endif
  }
}
