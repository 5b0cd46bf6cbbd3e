#pragma once

#include "hpcrun/base/text.hpp"
#include "hpcrun/launcher/failure.hpp"

namespace plumbline::run {

// Throws unless `name` can be found, run and measured. Returns its path, or that of a script's interpreter.
Path check_program(const std::string& name);

// What to say when exec has failed with `error`.
Failure cannot_run(const std::string& name, int error);

}  // namespace plumbline::run
