#include "hpcstruct/source/statements.hpp"

#include <catch2/catch.hpp>

using namespace plumbline::hpcstruct;
using Loops = std::vector<LoopStatement>;

TEST_CASE("A C loop ends with its statement, braced or not") {
  const Statements statements = scan_c(R"(for (int i = 0; i < n; ++i)
  if (a[i])
    while (b) --b;
  else
    { c(); }
do {
  run([] { for (;;) {
  } });
} while (d);
e();)");
  CHECK(statements.loops == Loops{{1, 5, 1}, {3, 3, 3}, {6, 9, 9}, {7, 8, 7}});
  CHECK(statements.choices == std::vector<uint32_t>{2});
}

TEST_CASE("Comments, literals and macros hold no C loops or braces") {
  CHECK(scan_c(R"(#define EACH \
  for (;;) {
while (x < 1'000) {  // } for
  /* do {
  */ format("\"}", '}', '\'');
})")
            .loops == Loops{{3, 6, 3}});
}

TEST_CASE("A Fortran literal holds no statement or comment") {
  CHECK(scan_fortran(R"(do i = 1, n
  print *, "too slow; do less"
  print *, 'it''s done!'; end do
)")
            .loops == Loops{{1, 3, 1}});
}

TEST_CASE("A Fortran loop ends at its end do or its label") {
  CHECK(scan_fortran(R"(rows: DO j = 1, n  ! end do
  do while (x > 0); x = x - 1; enddo
  do = 3
END DO rows
C     do not count this
      do 10 j = 1, n
      do 10, i = 1, n
   10 a(i, j) = 0
)")
            .loops == Loops{{1, 4, 1}, {2, 2, 2}, {6, 8, 6}, {7, 8, 7}});
}
