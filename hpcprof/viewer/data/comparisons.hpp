// The data of the pages that compare runs. web/compare/ describes it.
#pragma once

#include "hpcprof/diff/scaling.hpp"
#include "hpcprof/viewer/data/json.hpp"

namespace plumbline::report::viewer {

// `selection` says in sentences what was selected, or is empty.
json::value diff_part(const Runs& before, const Runs& after, const Metric& metric, Scaling scaling,
                      const std::string& selection);
json::value scaling_part(const Runs& runs, const Metric& metric, Scaling scaling,
                         const std::string& selection);

}  // namespace plumbline::report::viewer
