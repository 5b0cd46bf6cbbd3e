#pragma once

#include <filesystem>

#include "hpcprof/analyze/options.hpp"
#include "hpcprof/analyze/unify/program.hpp"
#include "hpcprof/database/facts/run.hpp"

namespace plumbline::analyze {

// Copies each source file that can be found as it was compiled to src/ and its path, and names that in
// `program`. Returns what a reader must know about the source and its lines.
std::vector<database::Note> copy_sources(const std::filesystem::path& database, const Options& options,
                                         Program& program);

}  // namespace plumbline::analyze
