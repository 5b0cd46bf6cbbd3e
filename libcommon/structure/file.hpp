// The structure file, NAME.struct, which always holds a whole binary. docs/structure.md has its layout.
#pragma once

#include <filesystem>

#include "libcommon/structure/structure.hpp"

namespace plumbline::structure {

inline constexpr char kSuffix[] = ".struct";
inline constexpr char kStoredFolder[] = "structure";  // Within a measurement folder.
inline constexpr uint32_t kVersion = 3;

// The file appears whole or not at all, and is closed to those who cannot read `structure.inputs`.
void write_structure(const Structure& structure, const std::filesystem::path& file);

// These throw an Error that names the file if it is unreadable, damaged, too new or of another kind.
Structure read_structure(const std::filesystem::path& file);
Identity read_identity(const std::filesystem::path& file);  // Reads only the header.

}  // namespace plumbline::structure
