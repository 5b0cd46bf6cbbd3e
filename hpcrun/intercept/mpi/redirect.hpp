#pragma once

namespace plumbline::run::mpi {

// Once the process is measured, and then before the constructors of each library.
inline void redirect_new_libraries() {}

}  // namespace plumbline::run::mpi
