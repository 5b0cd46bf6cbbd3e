#pragma once

#include <filesystem>

#include "hpcstruct/locate.hpp"
#include "hpcstruct/recover.hpp"

namespace plumbline::hpcstruct {

// Puts the structure of every sampled binary into the measurement folder, unless it is there already.
// A binary that is gone or was rebuilt gets a warning.
void store_structures(const std::filesystem::path& measurements, SearchPaths search, RecoveryOptions options);

}  // namespace plumbline::hpcstruct
