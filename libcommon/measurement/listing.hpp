// Finds the measurement files of a folder, and reads their headers.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libcommon/measurement/layout.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::measurement {

inline constexpr uint32_t kMaxRanks = 1 << 24;

// No process runs for two years, and no thread costs as much in any unit.
inline constexpr uint64_t kImplausible = uint64_t{1} << 56;

struct Listing {
  std::vector<std::string> files;    // Those that are named like measurements, sorted.
  std::vector<std::string> links;    // Those of them that are symbolic links.
  std::vector<std::string> others;   // Whatever else lies beside them,
  std::vector<std::string> markers;  // but for these.
};

// A folder that has no measurements stands for the folders in it, as when each node's output was copied side
// by side. Throws an Error if the folder cannot be read.
Listing list_files(const std::filesystem::path& folder);

// Whether the sampler could have given a file this name. Other files without a header are not ours.
bool has_sampler_name(const std::filesystem::path& file);

// Nothing if the header is absent or damaged. Throws an Error if the file is of a newer version.
std::optional<Header> read_header(const OpenFile& file);

}  // namespace plumbline::measurement
