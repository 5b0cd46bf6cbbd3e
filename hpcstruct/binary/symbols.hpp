// The names that ELF itself gives to code.
#pragma once

#include <string_view>
#include <vector>

#include "hpcstruct/binary/elf_file.hpp"
#include "hpcstruct/binary/warnings.hpp"

namespace plumbline::hpcstruct {

struct Symbol {
  std::string_view name;  // Mangled, without its version. It points into the file.
  Address address = 0;
  uint64_t size = 0;  // Assembly often leaves it 0.
  bool is_local = false;
  bool is_typed = false;  // Marked as a function, not just a label.
  bool is_weak_or_indirect = false;
};

// The symbols in the code of `binary`, from it and from its debug file if it has one. They are sorted by
// address, and among aliases the name that a programmer would call comes first.
std::vector<Symbol> read_symbols(ElfFile& binary, ElfFile* debug_file, Warnings& warnings);

// A slot of the global offset table, which the loader fills with the address of a function.
struct Import {
  Address slot = 0;
  std::string_view name;   // Empty for an indirect function of this binary.
  Address definition = 0;  // Within this binary, or 0.
};

// Sorted by slot.
std::vector<Import> read_imports(ElfFile& binary);

}  // namespace plumbline::hpcstruct
