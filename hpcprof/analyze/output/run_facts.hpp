#pragma once

#include "hpcprof/analyze/output/rows.hpp"
#include "hpcprof/analyze/output/sources.hpp"

namespace plumbline::analyze {

// Puts together what the passes found, with a note on each thing that is absent or wrong. For the root.
database::RunFacts describe_run(const Input& input, const Measurements& measured, const Program& program,
                                const Clocks& clocks, const Processes& processes, const ProfileList& profiles,
                                const Unpaired& unpaired, const Sources& sources);

}  // namespace plumbline::analyze
