// The pages: each is one file that holds its markup, style and code, and what it shows.
#pragma once

#include "hpcprof/diff/comparison.hpp"
#include "hpcprof/findings/findings.hpp"

namespace plumbline::report::viewer {

inline constexpr char kPageName[] = "report.html";  // In the database.

// Its size is bounded whatever the run's. It opens with `metric`, and is the same for any number of threads.
std::string make_page(const Run& run, const Findings& findings, const Metric& metric, unsigned threads);

// `selection` says in sentences what was selected, or is empty.
std::string make_diff_page(const Runs& before, const Runs& after, const Metric& metric, Scaling scaling,
                           const std::string& selection);
std::string make_scaling_page(const Runs& runs, const Metric& metric, Scaling scaling,
                              const std::string& selection);

}  // namespace plumbline::report::viewer
