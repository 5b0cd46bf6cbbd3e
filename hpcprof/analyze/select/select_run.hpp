// Looks at the header of every file, and picks those of one run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hpcprof/analyze/base/options.hpp"
#include "hpcprof/analyze/workers/workers.hpp"
#include "libcommon/support/audience.hpp"

namespace plumbline::analyze {

struct InputFile {
  std::string path;
  uint64_t size = 0;
  // These replace the header's. They are MPI's own numbers, if it was asked.
  int32_t rank = 0;
  uint32_t ranks = 0;
  uint64_t job = 0;
  uint32_t first_rank = 0;  // The number that rank 0 of its MPI_COMM_WORLD has in the run.
};

struct Input {
  // Sorted by rank and then start. The database keeps this order.
  std::vector<InputFile> files;
  std::vector<std::filesystem::path> folders;  // Those that hold measurements,
  std::vector<std::string> other_files;        // and what else is in them.
  std::vector<std::string> unreadable;  // The names of files without a header, which are of no known run.
  Readers readers;                      // By the files' own permissions.
  std::vector<std::string> links;       // Those of the files that lead elsewhere.
  uint32_t run = 1;
  std::vector<std::string> runs;   // A description of each.
  std::vector<std::string> notes;  // On how the ranks were numbered.
};

// All workers get the same answer.
Input select_run(const Options& options, Workers& workers);

}  // namespace plumbline::analyze
