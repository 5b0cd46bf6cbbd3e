// report.html: one file that holds the page's markup, style and code, and what it shows of a run.
#pragma once

#include "hpcprof/findings/findings.hpp"

namespace plumbline::report::viewer {

inline constexpr char kPageName[] = "report.html";  // In the database.

// Size and time are bounded whatever the run's size. The page opens with `metric`, and is the same for any
// number of threads.
std::string make_page(const Run& run, const Findings& findings, const Metric& metric, unsigned threads);

}  // namespace plumbline::report::viewer
