// Each case burns a known CPU time in `work`, through one OpenMP construct, and checks what it computes.
#include "../hazards/hazard.h"

#include <omp.h>

#include <atomic>
#include <string>

extern "C" {

void work(int parts);

// Prints what it really took, since a virtual machine that stalls adds to a thread's CPU time.
NOINLINE void spend(const char* name, int parts) {
  const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  work(parts);
  printf("%s %f\n", name, seconds_on(CLOCK_THREAD_CPUTIME_ID) - start);
}

NOINLINE void shared_region(const char* name, int parts) {
#pragma omp parallel num_threads(4)
  spend(name, parts);
}
NOINLINE void first_caller() { shared_region(__func__, 4); }
NOINLINE void second_caller() { shared_region(__func__, 2); }

NOINLINE void nested() {
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
  shared_region(__func__, 8);
}

NOINLINE void loops() {
  long sum = 0;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 4; ++i) spend(__func__, 12);
#pragma omp parallel for schedule(guided) reduction(+ : sum)
  for (int i = 0; i < 4; ++i) spend(__func__, 12), sum += i;
#pragma omp parallel for schedule(runtime)
  for (int i = 0; i < 4; ++i) spend(__func__, 12);
  CHECK(sum == 6);
}

NOINLINE void sections() {
#pragma omp parallel sections
  {
#pragma omp section
    spend(__func__, 2);
#pragma omp section
    spend(__func__, 2);
  }
}

NOINLINE void teams() {
  int count = 0;
#pragma omp teams num_teams(2) thread_limit(1) reduction(+ : count)
  {
#pragma omp parallel num_threads(1)
    spend(__func__, omp_get_num_teams());
    ++count;
  }
  CHECK(count >= 1);
}

NOINLINE void region_reduction() {
  int sum = 0;
#pragma omp parallel num_threads(4) reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
  spend(__func__, 4), sum += 2;
  CHECK(sum == 8);
}

// The cases below are called by one thread of a team. Most return before their tasks have run.

NOINLINE void deferred() {
  for (int i = 0; i < 4; ++i) {
#pragma omp task
    spend(__func__, 4);
  }
}

NOINLINE void undeferred() {
  int value = 7, seen = 0;
#pragma omp task if (0) firstprivate(value) shared(seen)
  spend(__func__, 1), seen = value++;
  CHECK(seen == 7 && value == 7);
}

NOINLINE int fibonacci(int n) {
  if (n < 2) return spend("recursive", 8), n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}
NOINLINE void recursive() { CHECK(fibonacci(5) == 5); }

std::atomic<int> living;
struct Object {
  Object() { ++living; }
  Object(const Object& other) : text(other.text) { ++living; }
  ~Object() { --living; }
  void check() const { CHECK(self == this && text == "short"); }

  const Object* self = this;
  std::string text = "short";
};

NOINLINE void objects() {
  Object object;
  int large[3000] = {5};
  for (int i = 0; i < 4; ++i) {
#pragma omp task firstprivate(object, large)
    {
      object.check();
      CHECK(large[0]++ == 5);
      spend(__func__, 4);
    }
  }
}

NOINLINE void dependences() {
  int value = 1;
#pragma omp task depend(out : value) shared(value)
  spend(__func__, 2), value += 2;
#pragma omp task depend(inout : value) shared(value)
  spend(__func__, 2), value *= 5;
#pragma omp taskwait
  CHECK(value == 15);
}

NOINLINE void detached() {
#ifdef WITHOUT_DETACH  // libomp does not offer it to gcc's code.
  spend(__func__, 1);
#else
  omp_event_handle_t plain, copied;
  Object object;
#pragma omp task detach(plain)
  spend(__func__, 2);
#pragma omp task detach(copied) firstprivate(object)
  object.check(), spend(__func__, 2);
  omp_fulfill_event(plain);
  omp_fulfill_event(copied);
#pragma omp taskwait
#endif
}

NOINLINE void task_loops() {
  long sum = 0, last = 0;
#pragma omp taskloop num_tasks(4) reduction(+ : sum)
  for (long i = 10; i < 14; ++i) spend(__func__, 12), sum += i;
#pragma omp taskloop num_tasks(2) lastprivate(last)
  for (unsigned long long i = ~0ULL - sum; i < ~0ULL - 42; ++i) spend(__func__, 12), last = ~i;
#pragma omp taskloop if (0) num_tasks(2) shared(sum)
  for (int i = 4; i > 0; --i) spend(__func__, 12), sum += i;
  CHECK(sum == 56 && last == 43);
}

NOINLINE void loose_task_loop() {
  Object object;
#pragma omp taskgroup
#pragma omp taskloop nogroup grainsize(1) firstprivate(object)
  for (int i = 0; i < 100; ++i) object.check(), i % 25 ? void() : spend(__func__, 4);
}

NOINLINE void group_reduction() {
  int product = 1;
#pragma omp taskgroup task_reduction(* : product)
  for (int i = 2; i < 6; ++i) {
#pragma omp task in_reduction(* : product)
    spend(__func__, 4), product *= i;
  }
  CHECK(product == 120);
}

#define TEN(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7) f(p##8) f(p##9)
#define FIFTY(f, p) TEN(f, p##0) TEN(f, p##1) TEN(f, p##2) TEN(f, p##3) TEN(f, p##4)
#define ALL(f) FIFTY(f, a) FIFTY(f, b) FIFTY(f, c) FIFTY(f, d) FIFTY(f, e) FIFTY(f, g)
#define DECLARE(name) int name = ++count;
#define COMPARE(name) wrong += name != ++expected;

NOINLINE void many_shared() {
  int count = 0;
  ALL(DECLARE)
#pragma omp parallel num_threads(4)
  {
    int expected = 0, wrong = 0;
    ALL(COMPARE)
    CHECK(expected == 300 && wrong == 0);
    spend(__func__, 4);
  }
}
}

int main() {
  for (auto each :
       {first_caller, second_caller, nested, loops, sections, teams, region_reduction, many_shared})
    each();
#pragma omp parallel num_threads(4)
#pragma omp single
  for (auto each : {deferred, undeferred, recursive, objects, dependences, detached, task_loops,
                    loose_task_loop, group_reduction}) {
    each();
  }
  CHECK(living == 0);
}
