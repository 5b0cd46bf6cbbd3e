// Two threads share a lock of the kind that the argument names. One holds it for long, and the other needs it
// for a moment. That one prints how long it waited.
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <threads.h>
#include <unistd.h>

#include "planted.h"

static pthread_mutex_t mutexes[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spin_lock;
static mtx_t mtx;
static omp_lock_t omp_lock;
static omp_nest_lock_t nest_lock;

// Each branch ends with a release, which the compiler may turn into a jump.
#define HOLD(kind, is_writer, seconds)                                             \
  if (is(kind, "mutex") || is(kind, "healthy")) {                                  \
    pthread_mutex_t* mutex = &mutexes[is(kind, "healthy") && (is_writer)];         \
    pthread_mutex_lock(mutex), burn(seconds), pthread_mutex_unlock(mutex);         \
  } else if (is(kind, "rwlock")) {                                                 \
    (is_writer) ? pthread_rwlock_wrlock(&rwlock) : pthread_rwlock_rdlock(&rwlock); \
    burn(seconds), pthread_rwlock_unlock(&rwlock);                                 \
  } else if (is(kind, "spin")) {                                                   \
    pthread_spin_lock(&spin_lock), burn(seconds), pthread_spin_unlock(&spin_lock); \
  } else if (is(kind, "c11")) {                                                    \
    mtx_lock(&mtx), burn(seconds), mtx_unlock(&mtx);                               \
  } else if (is(kind, "omp")) {                                                    \
    omp_set_lock(&omp_lock), burn(seconds), omp_unset_lock(&omp_lock);             \
  } else if (is(kind, "nested")) {                                                 \
    omp_set_nest_lock(&nest_lock), burn(seconds), omp_unset_nest_lock(&nest_lock); \
  } else if (is(kind, "named")) {                                                  \
    _Pragma("omp critical(name)") burn(seconds);                                   \
  } else {                                                                         \
    _Pragma("omp critical") burn(seconds);                                         \
  }

NAMED void hog(const char* kind){HOLD(kind, 1, 0.03)} NAMED void victim(const char* kind) { HOLD(kind, 0, 0) }

int main(int argc, char** argv) {
  const char* kind = argv[argc - 1];
  double waited = 0;
  pthread_spin_init(&spin_lock, PTHREAD_PROCESS_PRIVATE);
  mtx_init(&mtx, mtx_plain);
  omp_init_lock(&omp_lock);
  omp_init_nest_lock(&nest_lock);
#pragma omp parallel num_threads(2)
  for (int step = 0; step < 20; ++step) {
#pragma omp barrier
    if (omp_get_thread_num() == 0) {
      hog(kind);
      continue;
    }
    burn(is(kind, "healthy") ? 0.03 : 0.003);
    waited -= seconds_on(CLOCK_MONOTONIC);
    victim(kind);
    waited += seconds_on(CLOCK_MONOTONIC);
  }
  printf("%f\n", waited);
}
