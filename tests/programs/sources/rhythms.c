// A known truth for a sampling profiler: in every mode, `ten`, `thirty` and `sixty` do 10%, 30% and 60% of
// the same fixed work. The modes differ only in how that work lies against the scheduler and the kernel's
// tick.
//
//   rhythms MODE [CPU_SECONDS]
//
// Judge the three against their own sum: `rival`, `calibrate` and the system calls are no part of the truth.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline, aligned(64)))
// One chain of dependent multiplications, whose speed depends on neither caches nor alignment.
#define SPIN(n)                        \
  unsigned long x = 1;                 \
  for (long i = (n); i > 0; i--) {     \
    x = x * 6364136223846793005ul + 1; \
    __asm__ volatile("" : "+r"(x));    \
  }

APART void ten(long n){SPIN(n)} APART void thirty(long n){SPIN(3 * n)} APART
    void sixty(long n){SPIN(6 * n)} APART void calibrate(long n){SPIN(n + 1)} APART void rival(void) {
  for (;;) __asm__ volatile("");
}

static double seconds = 3;
static long tenth, steps;

static double read_clock(clockid_t clock) {
  struct timespec t;
  clock_gettime(clock, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

// Cuts the work into steps of this many microseconds.
static void plan(double microseconds) {
  double best = 1;
  for (int i = 0; i < 20; i++) {
    double start = read_clock(CLOCK_MONOTONIC);
    calibrate(200000);
    double took = read_clock(CLOCK_MONOTONIC) - start;
    if (took < best) best = took;
  }
  tenth = microseconds * 1e-7 * 200000 / best;
  steps = seconds * 1e6 / microseconds;
}

static void step(void) {
  ten(tenth);
  thirty(tenth);
  sixty(tenth);
}

static void stay_on_this_core(void) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(sched_getcpu(), &set);
  sched_setaffinity(0, sizeof set, &set);
}

static pid_t rival_pid;

static void share_core_with_rival(void) {
  stay_on_this_core();
  if ((rival_pid = fork()) != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rival();
}

static void run_free(void) {
  plan(700);
  for (long i = 0; i < steps; i++) step();
}

// Four processes on one core, which yield after each step as oversubscribed MPI ranks do.
static void run_yield(void) {
  plan(1500);
  stay_on_this_core();
  for (int rank = 0; rank < 4; rank++) {
    if (fork() != 0) continue;
    for (long i = 0; i < steps / 4; i++) step(), sched_yield();
    exit(0);
  }
  while (wait(NULL) > 0 || errno == EINTR) {
  }
}

static void run_sleep1ms(void) {
  plan(1500);
  share_core_with_rival();
  for (long i = 0; i < steps; i++) {
    step();
    struct timespec left = {0, 1000000};
    while (nanosleep(&left, &left) != 0) {
    }
  }
}

// Busy for 60% of each period, on a grid of absolute times.
static void run_paced(long hertz) {
  plan(0.6e6 / hertz);
  struct timespec next;
  clock_gettime(CLOCK_MONOTONIC, &next);
  for (long i = 0; i < steps; i++) {
    step();
    if ((next.tv_nsec += 1000000000 / hertz) >= 1000000000) next.tv_nsec -= 1000000000, next.tv_sec++;
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL) == EINTR) {
    }
  }
}

static void run_paced100(void) { run_paced(100); }
static void run_paced250(void) { run_paced(250); }
static void run_paced1000(void) { run_paced(1000); }

// Reading its own CPU clock lets the scheduler take the core away between ticks.
static void run_clock_reader(void) {
  plan(700);
  share_core_with_rival();
  for (long i = 0; i < steps; i++) step(), read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static void* one_step(void* unused) {
  step();
  return unused;
}

// One thread after another, each shorter than any tick.
static void run_short_threads(void) {
  plan(800);
  for (long i = 0; i < steps; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, one_step, NULL) != 0) exit(1);
    pthread_join(thread, NULL);
  }
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long turn;

static void* player(void* side) {
  for (long i = (long)side; i < steps; i += 2) {
    pthread_mutex_lock(&lock);
    while (turn != i) pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    step();
    pthread_mutex_lock(&lock);
    turn++;
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&changed);
  }
  return NULL;
}

static void run_condvar(void) {
  plan(300);
  pthread_t other;
  if (pthread_create(&other, NULL, player, (void*)1) != 0) exit(1);
  player(NULL);
  pthread_join(other, NULL);
}

// Never asleep, and yet in step with the tick: each step starts when the coarse clock moves.
static void run_spin_paced(void) {
  struct timespec tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  plan(0.8e-3 * tick.tv_nsec);
  for (long i = 0; i < steps; i++) {
    step();
    for (double last = read_clock(CLOCK_MONOTONIC_COARSE); read_clock(CLOCK_MONOTONIC_COARSE) == last;) {
    }
  }
}

static const struct {
  const char* name;
  void (*run)(void);
} modes[] = {{"free", run_free},
             {"yield", run_yield},
             {"sleep1ms", run_sleep1ms},
             {"paced100", run_paced100},
             {"paced250", run_paced250},
             {"paced1000", run_paced1000},
             {"spin-paced", run_spin_paced},
             {"clock-reader", run_clock_reader},
             {"short-threads", run_short_threads},
             {"condvar", run_condvar}};

int main(int argc, char** argv) {
  const size_t count = sizeof modes / sizeof *modes;
  if (argc > 2) seconds = atof(argv[2]);
  for (size_t i = 0; argc > 1 && i < count; i++) {
    if (strcmp(argv[1], modes[i].name) != 0) continue;
    modes[i].run();
    if (rival_pid > 0) kill(rival_pid, SIGKILL), waitpid(rival_pid, NULL, 0);
    return 0;
  }
  fprintf(stderr, "usage: rhythms MODE [CPU_SECONDS]\nmodes:");
  for (size_t i = 0; i < count; i++) fprintf(stderr, " %s", modes[i].name);
  fprintf(stderr, "\n");
  return 2;
}
