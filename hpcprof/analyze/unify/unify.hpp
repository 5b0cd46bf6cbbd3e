// Expands the call paths through the program's structure, and joins those of all workers into one tree.
#pragma once

#include "hpcprof/analyze/unify/program.hpp"

namespace plumbline::analyze {

struct Unified {
  std::vector<database::ContextLink> contexts;
  IdVector<PathId, uint32_t> context_of_path;  // For this worker's paths,
  IdVector<PathId, uint32_t> code_of_path;     // as is this, if any code is kept: see KeptCode::places.
  Program program;                             // Only the root has more than its expansions.
};

Unified unify(Paths paths, const Catalog& catalog, const Input& input, const Options& options,
              Workers& workers);

}  // namespace plumbline::analyze
