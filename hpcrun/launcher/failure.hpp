#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

namespace plumbline::run {

// Why the program was not started. The statuses are those of env(1).
struct Failure : std::runtime_error {
  static constexpr int kOurs = 125;
  static constexpr int kCannotRun = 126;
  static constexpr int kNotFound = 127;

  Failure(const std::string& problem, const std::string& remedy, int exit_status = kOurs)
      : std::runtime_error(problem + "\n  " + remedy), status(exit_status) {}

  int status;
};

inline void say(const std::string& text) { std::fprintf(stderr, "prof-run: %s\n", text.c_str()); }

}  // namespace plumbline::run
