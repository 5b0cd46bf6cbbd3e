// Finds OpenMP's loop directives in C, C++ or Fortran.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace plumbline::hpcstruct {

struct LoopDirective {
  uint32_t line = 0;
  bool shares = false;  // It shares the loop among threads, and does not only vectorise it.
};

// The directives that apply to the next loop, in their order.
std::vector<LoopDirective> loop_directives(std::string_view text);

}  // namespace plumbline::hpcstruct
