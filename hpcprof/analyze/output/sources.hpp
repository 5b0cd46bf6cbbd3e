#pragma once

#include "hpcprof/analyze/unify/program.hpp"

namespace plumbline::analyze {

struct CopiedSource {
  std::filesystem::path original;
  std::filesystem::path copy;  // Within the database.
};

struct Sources {
  std::vector<CopiedSource> copies;
  std::vector<std::string> different;  // Those that were found and left out, by the reason.
  std::vector<std::string> newer;
};

// Copies each source file that is still as it was compiled to src/, and gives it that path in `program`.
Sources copy_sources(const std::filesystem::path& database, const Options& options, Program& program);

}  // namespace plumbline::analyze
