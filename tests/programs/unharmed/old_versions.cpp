// Calls both versions of each function that glibc has changed and that we wrap, on x86-64.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

extern "C" {
int old_timer_create(clockid_t, sigevent*, int* id);
decltype(posix_spawn) old_posix_spawn, old_posix_spawnp;
void old_quick_exit(int);
}
asm(".symver old_timer_create, timer_create@GLIBC_2.2.5");
asm(".symver old_posix_spawn, posix_spawn@GLIBC_2.2.5");
asm(".symver old_posix_spawnp, posix_spawnp@GLIBC_2.2.5");
asm(".symver old_quick_exit, quick_exit@GLIBC_2.10");

struct Farewell {
  ~Farewell() { dprintf(STDOUT_FILENO, "destroyed\n"); }
};

int main(int argc, char**) {
  int ids[2] = {0, 12345};
  sigevent quiet{};
  quiet.sigev_notify = SIGEV_NONE;
  const int made = old_timer_create(CLOCK_REALTIME, &quiet, ids);
  timer_t timer;
  printf("%d %d %d\n", made, ids[1], timer_create(CLOCK_REALTIME, &quiet, &timer) || timer_delete(timer));

  decltype(&posix_spawn) spawns[] = {old_posix_spawn, old_posix_spawnp, posix_spawn, posix_spawnp};
  for (const auto spawn : spawns) {
    char name[] = "./script", *words[] = {name, nullptr};
    pid_t child;
    int status = 0;
    const int error = spawn(&child, name, nullptr, nullptr, words, environ);
    if (error == 0) waitpid(child, &status, 0);
    printf("%d %d\n", error, WEXITSTATUS(status));
  }
  fflush(stdout);
  thread_local Farewell farewell;
  argc > 1 ? old_quick_exit(5) : quick_exit(5);
}
