#pragma once

#include "hpcrun/intercept/mpi/intercept.hpp"

namespace plumbline::run::mpi {

struct Wrapper {
  Entry* entry = nullptr;
  void* function = nullptr;
};

// Empty if there is none for this name, or this run does not need it.
Wrapper find_wrapper(const char* symbol);

}  // namespace plumbline::run::mpi
