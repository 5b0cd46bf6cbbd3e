// prof-report's command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hpcprof/export/export.hpp"
#include "hpcprof/report/model/comparison.hpp"

namespace plumbline::report {

enum class Format { kText, kJson, kCsv };

struct Options {
  std::string command;  // A view, "diff" or "export".
  std::vector<std::string> databases;
  Format format = Format::kText;
  std::string metric;
  Choice choice;
  std::optional<size_t> top;
  std::string table;
  Scaling scaling = Scaling::kNone;
  const exports::Format* export_format = nullptr;
  std::string output;
};

// Throws a usage error for whatever can be told to be wrong without opening a database.
Options parse_options(int argc, const char* const* argv);

}  // namespace plumbline::report
