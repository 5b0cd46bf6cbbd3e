// prof-report's command line.
#pragma once

#include "hpcprof/export/export.hpp"
#include "hpcprof/views/views.hpp"

namespace plumbline::report {

enum class Format { kText, kJson, kCsv };

struct Options {
  std::string command;  // A view, "diff", "scaling" or "export".
  std::vector<std::string> databases;
  Selection selection;
  std::vector<std::string> later_databases;  // For diff, as are the next two.
  Selection later_selection;
  std::optional<double> fail_above;
  Format format = Format::kText;
  std::vector<std::string> metrics;
  std::optional<Grouping> grouping;
  std::optional<size_t> top;
  std::string table;
  Scaling scaling = Scaling::kNone;
  const exports::Format* export_format = nullptr;
  std::string output;
};

// Throws a usage error for whatever can be told to be wrong without opening a database.
Options parse_options(int argc, const char* const* argv);

}  // namespace plumbline::report
