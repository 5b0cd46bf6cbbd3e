// The three forms of a code object's table of lines.
#pragma once

#include <span>

#include "hpcrun/python/layouts.hpp"

namespace plumbline::run::python {

// The line of the instruction at `offset`, in bytes; 0 if it has none. The table may be garbage.
uint32_t find_line(Layout::Lines form, std::span<const uint8_t> table, uint32_t first_line, uint64_t offset);

}  // namespace plumbline::run::python
