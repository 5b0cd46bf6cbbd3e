// Finds a CPython as it is loaded, and tells the sampler how to read it.
#pragma once

#include "hpcrun/intercept/library.hpp"

namespace plumbline::run::python {

bool is_interpreter(const Library& library);

// For each library, before its constructors run.
void look_at(const Library& library);
void forget_if_unloaded();

}  // namespace plumbline::run::python
