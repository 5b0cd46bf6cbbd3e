// The ways of measuring that put nothing into the process.
#pragma once

#include <set>

#include "hpcrun/launcher/launch.hpp"

namespace plumbline::run {

// Throws unless all that was asked for can be done from outside. `why` is a clause on why it must be.
void check_outside(const Options& options, const std::set<std::string>& plugins, const std::string& why);

// Throws unless there is such a process, and we may read it.
void check_process(long pid);

}  // namespace plumbline::run
