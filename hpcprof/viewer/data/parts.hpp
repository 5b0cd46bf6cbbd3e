// The parts of the page's data. web/types.js describes each. Where one is cut to size, its `omitted` says
// how, in whole sentences.
#pragma once

#include "hpcprof/viewer/data/excerpt.hpp"
#include "hpcprof/viewer/data/json.hpp"

namespace plumbline::report::viewer {

json::value overview_part(const Excerpt& excerpt, const Findings& findings);
json::value tree_part(Excerpt& excerpt);
json::value callers_part(Excerpt& excerpt);
json::value constructs_part(Excerpt& excerpt);  // After the parts that number constructs.
json::value regions_part(const Excerpt& excerpt);
json::value spread_part(const Excerpt& excerpt, unsigned threads);
json::value source_part(const Excerpt& excerpt);
json::value mpi_part(const Excerpt& excerpt);
json::value timeline_part(const Excerpt& excerpt);

}  // namespace plumbline::report::viewer
