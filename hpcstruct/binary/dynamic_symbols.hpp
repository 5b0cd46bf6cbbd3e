// Finds the exported symbols as the loader does, for a binary that has lost its section headers.
#pragma once

#include "hpcstruct/binary/elf_file.hpp"

namespace plumbline::hpcstruct {

struct DynamicSymbols {
  Elf_Data* entries = nullptr;  // Null if there are none.
  Bytes names;
};

// Throws Malformed.
DynamicSymbols find_dynamic_symbols(ElfFile& binary);

}  // namespace plumbline::hpcstruct
