// Costs by source line, and the source that the database carries.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct LineCost {
  Place place;
  double inclusive = 0;  // Recursion counts once.
  double exclusive = 0;  // With what it calls that has no lines of its own.
};

// Sorted by file and line.
std::vector<LineCost> line_costs(const Run& run, const Metric& metric);

// The line from which a function's context is called.
Place call_site(const Run& run, ContextIndex function);

// Where the database's copy of a file is, if it has one.
std::optional<std::filesystem::path> source_copy(const Run& run, const database::Meta::File& file);

// The lines of the database's copy of a file; none if it has no copy.
std::vector<std::string> source_text(const Run& run, std::string_view path);

// The notes that say why one of these files has no copy, or whose lines folded functions have.
std::vector<std::string> notes_on_files(const Run& run, std::span<const std::string_view> paths);

}  // namespace plumbline::report
