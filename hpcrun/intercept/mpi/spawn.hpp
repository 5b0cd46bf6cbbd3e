// Has the workers of MPI_Comm_spawn and MPI_Comm_spawn_multiple measured. See ticket.hpp.
#pragma once

#include "hpcrun/intercept/mpi/intercept.hpp"

namespace plumbline::run::mpi {

// Stands in for `intercept`.
int intercept_spawn(Entry& entry, const Cursor& caller, const void* frame, Words& words);

}  // namespace plumbline::run::mpi
