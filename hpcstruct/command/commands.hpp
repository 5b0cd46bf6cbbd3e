#pragma once

#include <filesystem>
#include <ostream>

#include "hpcstruct/locate.hpp"
#include "hpcstruct/recover.hpp"

namespace plumbline::hpcstruct {

// Puts the structure of every sampled binary into the measurement folder, unless it is there already.
// A binary that is gone or was rebuilt gets a warning.
void store_structures(const std::filesystem::path& measurements, SearchPaths search, RecoveryOptions options);

// One function to a line.
void print_json(const structure::Structure& structure, std::ostream& out);

}  // namespace plumbline::hpcstruct
