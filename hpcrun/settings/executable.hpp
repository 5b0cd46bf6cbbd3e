// Whether the sampler can be preloaded into a program. Usable between vfork and exec.
#pragma once

#include "hpcrun/base/text.hpp"

namespace plumbline::run {

enum class Obstacle { kNone, kStatic, kPrivileged, k32Bit, kOtherMachine, kOtherLibc };

// A file that cannot be read or understood has no obstacle, and is left for exec to refuse.
// For a script, `path` becomes that of its interpreter.
Obstacle find_obstacle(Path& path);

// The first library that the ELF program at `path` needs, as it names it. Empty if there is none.
Text<256> first_needed_library(const Path& path);

// The first file for `name` along the path that allows `access`; with X_OK, the one that execvp would run.
// Empty if there is none. A name with a slash is not searched for.
Path find_program(std::string_view name, const char* search_path, int access);

}  // namespace plumbline::run
