#include "libcommon/support/short_name.hpp"

#include <catch2/catch.hpp>
#include <random>

using plumbline::short_name;

TEST_CASE("A short name has no return type, parameters or qualifiers") {
  CHECK(short_name("LAMMPS_NS::PairLJCut::compute(int, int)") == "LAMMPS_NS::PairLJCut::compute");
  CHECK(short_name("Grid::at(void (*)(int), long) const &") == "Grid::at");
  CHECK(short_name("unsigned long const* find<int>(int)") == "find<int>");
  CHECK(short_name("decltype ({parm#1}+{parm#2}) add<int>(int, int)") == "add<int>");
  CHECK(short_name("(anonymous namespace)::label[abi:cxx11](int)") == "label");
  CHECK(short_name("non-virtual thunk to Pair::~Pair()") == "non-virtual thunk to Pair::~Pair");
}

TEST_CASE("Template arguments stay only while they are short") {
  CHECK(short_name("void Pair::eval<1, 0, true>(int)") == "Pair::eval<1, 0, true>");
  CHECK(short_name("std::vector<double, std::allocator<double> >::size() const") == "std::vector<...>::size");
  CHECK(short_name("void pick<((1)>(2))>(int)") == "pick<((1)>(2))>");
  CHECK(
      short_name("std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >::size()") ==
      "std::string::size");
}

TEST_CASE("The brackets in an operator's name are not brackets") {
  CHECK(short_name("Matrix::operator()(int, int) const") == "Matrix::operator()");
  CHECK(short_name("Matrix::operator[](int)") == "Matrix::operator[]");
  CHECK(short_name("operator<<(std::ostream&, Matrix const&)") == "operator<<");
  CHECK(short_name("bool operator< <int>(Box<int>, Box<int>)") == "operator< <int>");
  CHECK(short_name("Box<int> operator+<int>(Box<int>, Box<int>)") == "operator+<int>");
  CHECK(short_name("Handle::operator->() const") == "Handle::operator->");
  CHECK(short_name("operator new[](unsigned long)") == "operator new[]");
  CHECK(short_name("Handle::operator unsigned int() const") == "Handle::operator unsigned int");
  CHECK(short_name("apply_operator(int)") == "apply_operator");
}

TEST_CASE("A lambda keeps its function and number") {
  CHECK(short_name("solve(Grid&) const::{lambda(int, double)#2}::operator()(int, double) const") ==
        "solve::{lambda#2}::operator()");
}

TEST_CASE("What follows the parameters stays") {
  CHECK(short_name("void solve<int>(Grid&) [OpenMP region at line 12]") ==
        "solve<int> [OpenMP region at line 12]");
  CHECK(short_name("solve(Grid&)@plt") == "solve@plt");
}

TEST_CASE("A name that is not C++ stays as it is") {
  const char* name =
      GENERATE("main", "kernels::sweep", "libm.so.6+0x2a4f0", "<omp barrier wait, and a long one>",
               "time step (outer)", "main thread", "a < b", "f(", ")", "");
  CHECK(short_name(name) == name);
}

TEST_CASE("Shortening any text never makes it longer") {
  const char* pieces[] = {"<", ">",  "(",    ")", "{lambda(", ")#1}",  "operator",
                          " ", "::", "name", "[", "]",        " const"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string name;
    for (unsigned count = random() % 12; count > 0; --count) name += pieces[random() % std::size(pieces)];
    REQUIRE(short_name(name).size() <= name.size());
  }
}

TEST_CASE("A method of a Rust trait keeps its type and its trait") {
  CHECK(short_name("<app::Grid<alloc::vec::Vec<alloc::string::String>> as app::Step>::advance") ==
        "<app::Grid<...> as app::Step>::advance");
  CHECK(short_name("app::apply::<fn(f64) -> f64>") == "app::apply::<fn(f64) -> f64>");
}

TEST_CASE("Each function of a folded name is shortened") {
  CHECK(short_name("long total<int>(int*) or long total<long>(long*) [folded]") ==
        "total<int> or total<long> [folded]");
}
