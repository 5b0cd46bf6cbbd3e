#pragma once

#include "hpcrun/base/text.hpp"
#include "hpcrun/launcher/failure.hpp"

namespace plumbline::run {

struct Program {
  Path binary;  // For a script, its interpreter.
  bool is_static = false;
};

// Throws unless `name` can be found, run and measured. From outside, any libc will do.
Program check_program(const std::string& name, bool is_outside);

// What to say when exec has failed with `error`.
Failure cannot_run(const std::string& name, int error);

}  // namespace plumbline::run
