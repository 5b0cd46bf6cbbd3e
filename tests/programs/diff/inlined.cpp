// Each kind of function whose name depends on whether it was inlined. HOW is the attribute that decides.
#include <vector>

#include "touch.h"

#define F __attribute__((HOW))

static F void plain(long n) { TOUCH(n + 1); }
static F void plain(int n) { TOUCH(n + 2); }

namespace {
F void hidden(long n) { TOUCH(n + 3); }

struct Grid {
  F void relax(long n) const { TOUCH(n + 4); }
  F void operator()(long n) { TOUCH(n + 5); }
};

template <class T, unsigned long kWidth>
F T kernel(T n, const std::vector<int>&) {
  TOUCH(n + kWidth);
  return n;
}

template <class Body>
F void each(Body body, long n) {
  body(n);
  written += 1;
}
}  // namespace

__attribute__((noinline)) void last(long n) { TOUCH(n + 6); }
static F void ends_in_a_call(long n) { last(n); }

static F void parallel(long n) {
#pragma omp parallel
  TOUCH(n + 7);
  written += 1;
}

__attribute__((noinline)) void solve(long n) {
  plain(n);
  plain(static_cast<int>(n));
  hidden(n);
  Grid().relax(n);
  Grid()(n);
  kernel<long, 100>(n, {});
  kernel<unsigned long, 200>(n, {});
#ifdef ANOTHER_LAMBDA
  each([](long n) F { written += n; }, n);
#endif
  each([](long n) F { TOUCH(n + 8); }, n);
  each([](long n) F { TOUCH(n + 9); }, n);
  [](auto n) F { TOUCH(n + 10); }(n);
  ends_in_a_call(n);
  parallel(n);
  written += 1;
}

int main(int argc, char**) {
  solve(1000 * argc);
  return written == 0;
}
