// The process's place in MPI_COMM_WORLD, for its file's header.
#pragma once

namespace plumbline::run::mpi {

// Once a library that we know has started. The questions are local, and no other tool sees them.
void record_world();

// Whether that has happened, so that `library` may be used.
bool has_known_world();

}  // namespace plumbline::run::mpi
