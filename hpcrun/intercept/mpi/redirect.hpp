// Puts our wrappers between a program and its MPI. We export none of MPI's names, so the loader binds, and
// fails to bind, just as it does without us. Only what it has bound to a real function is then led to a
// wrapper.
#pragma once

#include "hpcrun/intercept/library.hpp"

namespace plumbline::run::mpi {

// Serial stand-ins for MPI have its names, but not those for profiling.
inline constexpr char kSignOfMpi[] = "PMPI_Init";

// For each library, in the order of loading, before its constructors run.
void redirect(const Library& library);

// What dlsym should give `caller`, or null if that is no wrapper.
void* wrapper_for_dlsym(void* handle, const char* name, const void* caller);

}  // namespace plumbline::run::mpi
