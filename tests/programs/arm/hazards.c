/* What can go wrong for a sampler on aarch64, one mode each. Every `work` costs the same. */
#define _GNU_SOURCE
#include <arm_sve.h>
#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "tests/programs/planted/planted.h"

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), _exit(1)))
#define OPAQUE __attribute__((noipa))

/* From without_cfi.c and by_hand.S. */
void bare_outer(void (*callback)(void));
void hand_leaf(long steps);
void hand_leaf_with_frame(long steps);
void hand_with_frame_record(void (*callback)(void));
void hand_without_frame_record(void (*callback)(void));
extern const char template_start[], template_end[];

static char other_stack[1 << 18] __attribute__((aligned(16)));

/* It has no frame, so its return address stays in x30. */
OPAQUE static void leaf(long steps) {
  while (steps-- > 0) __asm__ volatile("");
}

OPAQUE static void repeat(void (*function)(long), double seconds) {
  const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end) function(2500000);
}

OPAQUE static void work(void) { repeat(leaf, 0.3); }

OPAQUE static void once(void) { work(); }
OPAQUE static void thrice(void) {
  for (int round = 0; round < 3; ++round) work();
}

OPAQUE static void costs(void) {
  once();
  thrice();
}

OPAQUE static void* in_thread(void* unused) { return work(), unused; }
OPAQUE static int in_clone(void* unused) { return work(), unused != NULL; }

OPAQUE static void threads(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, in_thread, NULL) == 0);
  work();
  CHECK(pthread_join(thread, NULL) == 0);
}

OPAQUE static void processes(char* self) {
  if (fork() == 0) {
    work();
    execl(self, self, "after-exec", NULL);
    _exit(1);
  }
  clone(in_clone, other_stack + sizeof other_stack, SIGCHLD, NULL);
  for (int left = 2, status; left > 0; --left) CHECK(wait(&status) > 0 && status == 0);
}

static void* raisers_return;

OPAQUE static void handler(int number, siginfo_t* info, void* opaque) {
  const ucontext_t* context = opaque;
  const char* here = __builtin_frame_address(0);
  CHECK(info->si_signo == number);
  CHECK((here > other_stack && here < other_stack + sizeof other_stack) == (number == SIGUSR2));
  /* The kernel's frame record has the interrupted x29, for those who follow frame pointers. */
  void* const* kernels_record = *(void* const* const*)here;
  CHECK((char*)kernels_record > (char*)context && (char*)kernels_record < here + (16 << 10));
  CHECK(kernels_record[0] == (void*)context->uc_mcontext.regs[29]);
  void* frames[16];
  int count = backtrace(frames, 16);
  while (count > 0 && frames[count - 1] != raisers_return) --count;
  CHECK(count > 0);
  work();
}

OPAQUE static void raiser(int number, int flags) {
  const struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
  struct sigaction seen;
  CHECK(sigaction(number, &action, NULL) == 0 && sigaction(number, NULL, &seen) == 0);
  CHECK(seen.sa_sigaction == handler && seen.sa_flags == action.sa_flags);
  raisers_return = __builtin_return_address(0);
  raise(number);
}

OPAQUE static void plain_handler(void) { raiser(SIGUSR1, 0); }
OPAQUE static void fault_handler(void) { raiser(SIGFPE, 0); }
OPAQUE static void alternate_stack(void) {
  CHECK(sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL) == 0);
  raiser(SIGUSR2, SA_ONSTACK);
}

OPAQUE static void coroutine(void) {
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack};
  there.uc_link = &here;
  makecontext(&there, once, 0);
  swapcontext(&here, &there);
}

OPAQUE static void hidden_returns(void) {
  hand_with_frame_record(work);
  hand_without_frame_record(work);
  /* After an indirect call, nothing would show that a step by the frame pointer has skipped `repeat`. */
  __typeof__(repeat)* volatile indirectly = repeat;
  indirectly(hand_leaf_with_frame, 0.3);
}

OPAQUE static void generated(void) {
  const size_t size = template_end - template_start;
  char* code = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(code != MAP_FAILED);
  __builtin___clear_cache(memcpy(code, template_start, size), code + size);
  ((void (*)(void (*)(void)))code)(work);
}

/* The size of its frame depends on the length of the vectors. */
OPAQUE __attribute__((target("+sve"), optimize("omit-frame-pointer"))) static void with_vectors(void) {
  svfloat64_t kept = svdup_f64(1);
  __asm__ volatile("" : "+w"(kept));
  work();
  __asm__ volatile("" : : "w"(kept));
}

/* A deep call path of its own for each value of `bits`. */
OPAQUE static void branch(unsigned bits, int depth) {
  if (depth == 0) return repeat(leaf, 0.005);
  if (bits >> depth % 8 & 1) {
    branch(bits, depth - 1);
    __asm__ volatile("nop");
  } else {
    branch(bits, depth - 1);
  }
}

OPAQUE static void crash(void) {
  work();
  abort(); /* Not a fault: qemu 7.2 itself fails when one is queued again. */
}

int main(int argc, char** argv) {
  const char* mode = argv[argc - 1];
  if (is(mode, "costs")) costs();
  if (is(mode, "threads")) threads();
  if (is(mode, "processes")) processes(argv[0]);
  if (is(mode, "after-exec")) once();
  if (is(mode, "signals")) plain_handler(), fault_handler(), alternate_stack();
  if (is(mode, "coroutine")) coroutine();
  if (is(mode, "no-cfi")) bare_outer(work), repeat(hand_leaf, 0.3), generated();
  if (is(mode, "no-return")) hidden_returns();
  if (is(mode, "vectors")) with_vectors();
  if (is(mode, "crash")) crash();
  for (unsigned bits = 0; is(mode, "large") && bits < 256; ++bits) branch(bits, 200);
  puts("done");
  return 0;
}
