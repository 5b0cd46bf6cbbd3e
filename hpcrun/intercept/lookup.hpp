// Finds symbols in libraries that were loaded privately, as Python loads MPI and the C++ library. Their
// callers reach our wrappers, but RTLD_NEXT does not reach them. None of this is usable in a signal handler.
#pragma once

#include "hpcrun/intercept/library.hpp"

namespace plumbline::run {

// libc's own dlsym, and the one that follows ours, for a wrapper of it. They work before any constructor.
using Dlsym = void* (*)(void* handle, const char* name);
Dlsym libc_dlsym();
Dlsym next_dlsym();

// The definition that follows ours where all libraries look, or null. It is quick, and keeps nothing loaded.
// With `version`, it is the one for callers that are bound to that version, of two that libc has.
void* find_next(const char* name);
void* find_next(const char* name, const char* version, const char* other_version);

// The one that `library` finds among those that were loaded with it, or null. It keeps nothing loaded.
void* find_in_group(const Library& library, const char* name);
// The one that the loader would give `library` now, but for us: that of `find_next`, or else that.
void* find_for(const Library& library, const char* name);

// Keeps the library that has `address` loaded, until the result is given to dlclose.
void* hold_library_at(const void* address);

// These two give null if there is no definition but ours. Otherwise its library stays loaded for good, so
// the address can be kept.
// The one that follows ours, where all libraries look.
void* find_after_ours(const char* name);
// That, or else the first in any library.
void* find_anywhere(const char* name);

// The same, for a function that has been called. If there is none, the process ends.
void* find_or_die(const char* name);

// The path of the library that holds `address`, or null.
const char* library_at(const void* address);

// As the library that holds `address` would find it, by itself or in what it needs.
void* find_beside(const void* address, const char* name);

// Ends the process as the loader would have, had we not offered the symbol.
[[noreturn]] void die_of_undefined(const char* name);

}  // namespace plumbline::run
