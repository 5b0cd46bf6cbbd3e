#pragma once

#include <string>
#include <vector>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// What the user has asked for.
struct Options {
  std::vector<std::string> events;
  std::string output = "measurements";
  Settings settings;         // All but its events and the launch.
  char** command = nullptr;  // Ends with a null.
  bool is_outside = false;
  long pid = 0;  // Of a running process, in place of a command.
};

// Checks all that it can, prepares the measurement folder, and runs the program with the sampler preloaded.
[[noreturn]] void become_program(Options& options);

// The same, and then samples `options.pid`.
[[noreturn]] void become_sampler(Options& options);

}  // namespace plumbline::run
