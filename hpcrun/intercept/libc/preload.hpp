// Our place in LD_PRELOAD, and taking us out of it. All is usable after vfork.
#pragma once

#include <fcntl.h>

#include <cstddef>

namespace plumbline::run::preload {

// A program, as one of the exec calls names it.
struct Program {
  const char* name;
  bool is_searched = false;  // Along PATH.
  int folder = AT_FDCWD;     // What `name` is relative to; the file itself, if `name` is empty.
};

// At the start, before the program can move or hide them.
void remember_libraries();
// At the start too: takes out what was preloaded for this program alone.
void tidy_environment(char** environment);

// The bytes that `environment_for` needs; 0 if the environment does not preload us.
size_t size_of_copy(char* const* environment);
// The same, or a copy at `place`: without us if the program could not load us, or with its sanitizer first.
char* const* environment_for(const Program& program, char* const* environment, void* place, bool& is_static);

// Has a static program sampled from outside: the one that this thread is about to exec, or else `child`.
void sample_from_outside(long child = 0);

void leave_environment_if_out_of_reach();

}  // namespace plumbline::run::preload
