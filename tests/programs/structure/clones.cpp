// Functions that compilers make several of.
#include <coroutine>

extern "C" {
__attribute__((target_clones("default", "avx2", "sse4.2", "arch=atom"))) double dot(const double* a, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += a[i] * a[i];
  return sum;
}

#pragma omp declare simd
double square(double x) { return x * x; }

double use(const double* a) { return dot(a, 8); }
}

#pragma omp declare simd
double cube(double x) { return x * x * x; }

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Task count(volatile int* place) {
  for (int i = 0; i < 3; ++i) {
    *place = i;
    co_await std::suspend_always();
  }
}
