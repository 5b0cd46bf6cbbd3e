#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libcommon/support/rewrites.hpp"

namespace plumbline::analyze {

struct Options {
  std::vector<std::filesystem::path> measurements;
  std::optional<std::filesystem::path> output;
  bool force = false;
  bool no_source = false;
  bool no_report = false;
  std::optional<std::string> run;
  unsigned threads = 0;  // 0 for all that are allowed.
  std::vector<std::filesystem::path> structure_files;
  Rewrites rewrites;
  std::vector<std::filesystem::path> search_folders;
};

Options parse_options(int argc, const char* const* argv);

// --alone decides which copies may print, so it must be known before the rest is parsed.
bool asks_to_be_alone(int argc, const char* const* argv);

}  // namespace plumbline::analyze
