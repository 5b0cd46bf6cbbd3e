#include "libcommon/structure/compiler.hpp"

#include <catch2/catch.hpp>

namespace plumbline::structure {
namespace {

TEST_CASE("The last level of optimisation holds, and gcc without one has none") {
  CHECK(Compiler("GNU C17 12.2.0 -mtune=generic -g -O3 -O0").level == 0);
  CHECK(Compiler("GNU C17 12.2.0 -g -O0 -Ofast").level == 3);
  const Compiler plain("GNU C++17 12.2.0 -mtune=generic -march=x86-64 -g -fasynchronous-unwind-tables");
  CHECK((plain.lists_flags && plain.level == 0 && !plain.has_target));
  CHECK(plain.name == "GNU C++17 12.2.0");
  CHECK(plain.flags == "-march=x86-64");
}

TEST_CASE("Without flags, nothing is known of them") {
  for (const char* producer :
       {"GNU C17 12.2.0", "Debian clang version 14.0.6", "GNU AS 2.40 -g", "rustc -O", ""})
    CHECK_FALSE(Compiler(producer).lists_flags);
}

TEST_CASE("Each compiler vectorises from its own level on, unless it is told otherwise") {
  CHECK_FALSE(Compiler("GNU C17 12.2.0 -O2").vectorises);
  CHECK(Compiler("GNU C17 12.2.0 -O2 -ftree-vectorize").vectorises);
  CHECK_FALSE(Compiler("GNU Fortran2008 12.2.0 -O3 -fno-tree-vectorize").vectorises);
  const Compiler clang("clang version 17.0.6 (abc) /usr/bin/clang -O2 -march=znver4 -ffast-math a.c");
  CHECK((clang.vectorises && clang.has_target && !clang.sets_errno));
  CHECK(clang.name == "clang version 17.0.6");
}

}  // namespace
}  // namespace plumbline::structure
