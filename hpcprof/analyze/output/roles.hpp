#pragma once

#include "hpcprof/analyze/processes/processes.hpp"
#include "hpcprof/database/write/tree.hpp"

namespace plumbline::analyze {

// Writes the table of roles. Those that neither the sampler nor prof-struct told come from hpcprof/roles.
void write_roles(const std::filesystem::path& database, const database::Symbols& symbols,
                 const Measurements& measured, const Processes& processes);

}  // namespace plumbline::analyze
