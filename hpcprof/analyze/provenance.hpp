#pragma once

#include <filesystem>
#include <vector>

namespace plumbline::analyze {

// The files besides the measurements that went into a database. They decide who may read it.
struct Provenance {
  struct Source {
    std::filesystem::path original;
    std::filesystem::path copy;  // Within the database.
  };

  std::vector<std::filesystem::path> binaries;  // With the debug files and structure files that were used.
  std::vector<Source> sources;
};

}  // namespace plumbline::analyze
