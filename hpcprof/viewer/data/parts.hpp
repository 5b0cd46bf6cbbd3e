// The parts of the page's data. web/types.js describes each. Where one is cut to size, its `omitted` says
// how, in whole sentences.
#pragma once

#include "hpcprof/viewer/data/cells.hpp"
#include "hpcprof/viewer/data/json.hpp"
#include "hpcprof/viewer/data/lines.hpp"

namespace plumbline::report::viewer {

// What the parts are made from.
struct Contents {
  Contents(const Run& of, const Findings& its_findings, const Metric& first, unsigned threads)
      : run(of),
        findings(its_findings),
        excerpt(of, its_findings, first),
        spots(excerpt),
        cells(excerpt, spots, threads),
        lines(excerpt, spots) {}

  const Run& run;
  const Findings& findings;
  Excerpt excerpt;
  const Spots spots;
  const Cells cells;
  const Lines lines;
};

// These number the constructs as they go, so they run in turn, and the last of them last.
json::value tree_part(Contents& contents);
json::value mpi_part(Contents& contents);
json::value whole_part(Contents& contents);
json::value constructs_part(Contents& contents);

json::value overview_part(const Contents& contents);
json::value spots_part(const Contents& contents);
json::value cells_part(const Contents& contents);
json::value spread_part(const Contents& contents, unsigned threads);
json::value source_part(const Contents& contents);
json::value assembly_part(const Contents& contents);
json::value timeline_part(const Contents& contents);
json::value waits_part(const Contents& contents);
json::value regions_part(const Contents& contents);
json::value files_part(const Contents& contents);
json::value processes_part(const Contents& contents);
json::value heap_part(const Contents& contents);

}  // namespace plumbline::report::viewer
