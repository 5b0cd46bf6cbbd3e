#pragma once

#include "hpcrun/launcher/failure.hpp"

namespace plumbline::run {

// Throws unless `name` can be found, run and measured.
void check_program(const std::string& name);

// The value of LD_PRELOAD for the program `name`, made from `list`.
std::string with_sanitizer_first(const std::string& name, const std::string& list);

// What to say when exec has failed with `error`.
Failure cannot_run(const std::string& name, int error);

}  // namespace plumbline::run
