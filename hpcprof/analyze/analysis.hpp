#pragma once

#include "hpcprof/analyze/input/survey.hpp"
#include "hpcprof/analyze/output/staging.hpp"
#include "hpcprof/database/facts/run.hpp"

namespace plumbline::analyze {

struct Analysis {
  database::RunFacts run;
  Provenance provenance;
};

// Writes the database of a run into `place`. All ranks call it together, and the root's result is whole.
Analysis analyze(const Input& input, const Options& options, const Workplace& place, Team& team);

}  // namespace plumbline::analyze
