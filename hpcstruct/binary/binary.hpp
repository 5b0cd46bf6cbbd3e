// All that a binary says about its code before any of it is decoded.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hpcstruct/binary/debug_file.hpp"
#include "hpcstruct/binary/symbols.hpp"
#include "hpcstruct/binary/unwind_entries.hpp"

namespace plumbline::hpcstruct {

struct Binary {
  Binary(const std::filesystem::path& path, const DebugSearch& search);

  const Symbol* symbol_at(Address address) const;  // The best of its aliases.
  const Import* import_at(Address slot) const;
  std::span<const Symbol> symbols_at(Address address) const;
  std::span<const UnwindEntry> unwind_entries_in(Range range) const;  // Those that start in it.

  DebugSearch debug_search;
  ElfFile file;
  bool is_go;
  mutable Warnings warnings;
  std::unique_ptr<ElfFile> debug_file;  // Null unless it is separate.
  // Each is sorted by address.
  std::vector<Symbol> symbols;
  std::vector<Import> imports;
  std::vector<UnwindEntry> unwind_entries;
};

}  // namespace plumbline::hpcstruct
