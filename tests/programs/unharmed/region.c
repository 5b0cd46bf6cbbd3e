/* Like MKL's threading layers: it uses an OpenMP runtime, and leaves it to others to link one. */
#include "../burn.h"

int omp_get_thread_num(void);
int omp_get_max_threads(void);
void omp_set_num_threads(int);
int omp_pause_resource_all(int);

__attribute__((noinline)) void work(void) { burn(0.05); }

/* The threads' numbers come out right only if all calls go to one runtime. */
int region(void) {
  int seen = 0;
#pragma omp parallel num_threads(3) reduction(| : seen)
  {
    work();
#pragma omp barrier
    seen |= 1 << omp_get_thread_num();
  }
  return seen;
}

/* A runtime that has been loaded anew has forgotten the last call. */
int remembers(void) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(77);
  return before == 77;
}

int end_workers(void) { return omp_pause_resource_all(2); }
