// prof-report's command line.
#pragma once

#include "hpcprof/diff/comparison.hpp"
#include "hpcprof/export/export.hpp"

namespace plumbline::report {

enum class Format { kText, kJson, kCsv };

struct Options {
  std::string command;  // A view, "diff" or "export".
  std::vector<std::string> databases;
  Format format = Format::kText;
  std::string metric;
  Selection selection;
  std::optional<size_t> top;
  std::string table;
  Scaling scaling = Scaling::kNone;
  const exports::Format* export_format = nullptr;
  std::string output;
};

// Throws a usage error for whatever can be told to be wrong without opening a database.
Options parse_options(int argc, const char* const* argv);

}  // namespace plumbline::report
