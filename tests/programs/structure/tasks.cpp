// OpenMP directives among things that could be taken for the function that holds them.
#include <string>

[[gnu::noinline]] double work(int size);

struct Sum {
  double value = 0;
};
#pragma omp declare reduction(add:Sum : omp_out.value += omp_in.value) initializer(omp_priv = Sum())

[[gnu::noinline]] double with_tasks(std::string name) {
  struct Local {
    [[gnu::noinline]] static int twice(int n) { return 2 * n; }
  };
  double a = 0, b = 0, c = 0;
#pragma omp parallel  // @parallel
#pragma omp single
  {
#pragma omp task shared(a)  // @task
    a = work(Local::twice(a));
#pragma omp task shared(b) firstprivate(name)  // @private
    b = work(name.size());
#pragma omp taskloop reduction(+ : c) firstprivate(name)  // @taskloop
    for (int i = 0; i < 100; ++i) c += work(i + name.size());
  }
  return a + b + c;
}

template <int kSize>
[[gnu::noinline]] double with_reduction() {
  Sum sum;
#pragma omp parallel for reduction(add : sum)  // @reduction
  for (int i = 0; i < kSize; ++i) sum.value += work(i);
  return sum.value;
}

void in_lambda() {
  const auto spawn = [](int size) __attribute__((noinline)) {
#pragma omp task
    work(size);
  };
  spawn(work(1));
}

double both() { return with_reduction<100>() + with_reduction<200>(); }
