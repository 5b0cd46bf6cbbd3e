#pragma once

#include "hpcprof/analyze/output/destination.hpp"

namespace plumbline::analyze {

struct Analysis {
  std::vector<database::Note> notes;
  Provenance provenance;
};

// Writes the database of a run into a Destination's draft. All workers call it, and the root gets the result.
Analysis analyze(const Options& options, const std::filesystem::path& database, Workers& workers);

}  // namespace plumbline::analyze
