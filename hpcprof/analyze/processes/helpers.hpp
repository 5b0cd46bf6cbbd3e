#pragma once

#include "hpcprof/analyze/read/measurements.hpp"

namespace plumbline::analyze {

// Tells each rank proper from the launchers, shells, daemons and forked children that carry its variables.
// In a run without ranks or MPI, only MPI's launchers and daemons are helpers.
std::vector<ProcessRole> assign_roles(std::span<const ImageFacts> images, const Catalog& catalog);

}  // namespace plumbline::analyze
