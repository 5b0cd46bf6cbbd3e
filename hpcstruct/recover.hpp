// Recovers the scope tree of a binary.
//
// A file that cannot be read as ELF is an Error. Debug information that cannot be read is a warning, and
// the rest is still recovered. Several threads may call these at once.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "libcommon/structure/structure.hpp"

namespace plumbline::hpcstruct {

struct RecoveryOptions {
  unsigned threads = 1;                              // The result does not depend on it.
  std::vector<std::filesystem::path> debug_folders;  // More places to look for separate debug files.
  // Whether to ask the servers in DEBUGINFOD_URLS, if any. Ranks that share a binary must not all ask.
  bool use_debuginfod = true;
  // When the binary was measured, if it was. It was built before that, even if a copy has a later time.
  structure::FileTime measured = structure::kUnknownTime;
};

structure::Structure recover_all(const std::filesystem::path& binary, const RecoveryOptions& options = {});

// Only the functions that hold `addresses`, which may repeat and come in any order. Each function is as
// recover_all() gives it, and the cost follows their size rather than the binary's.
structure::Structure recover_sampled(const std::filesystem::path& binary,
                                     std::span<const structure::Address> addresses,
                                     const RecoveryOptions& options = {});

}  // namespace plumbline::hpcstruct
