// Finds the loop statements in source text. It parses no more than it takes to see where they end.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace plumbline::hpcstruct {

struct LoopStatement {
  uint32_t first_line = 0;
  uint32_t last_line = 0;  // 0 if its end was not found.
  uint32_t line = 0;       // Of its `for`, its `while` or Fortran's `do`.

  bool operator==(const LoopStatement&) const = default;
};

struct Statements {
  std::vector<LoopStatement> loops;  // In the order in which they start.
  std::vector<uint32_t> choices;     // The lines that have an `if`, `switch` or `select`. Sorted.
};

Statements scan_c(std::string_view text);  // Or C++.
Statements scan_fortran(std::string_view text);

struct LoopDirective {
  uint32_t line = 0;
  bool shares = false;  // It shares the loop among threads, and does not only vectorise it.
};

// OpenMP's directives that apply to the next loop, in their order. The text is C, C++ or Fortran.
std::vector<LoopDirective> loop_directives(std::string_view text);

}  // namespace plumbline::hpcstruct
