#include "hpcstruct/binary/binary.hpp"

#include <algorithm>

namespace plumbline::hpcstruct {
namespace {

Address start_of(const UnwindEntry& entry) { return entry.range.begin; }

void require_linked(const ElfFile& file) {
  if (file.header().e_type != ET_EXEC && file.header().e_type != ET_DYN) {
    throw Error(file.path().string() + " is an ELF file, but not a program or library.",
                "If it is an object file, link it and name the result.");
  }
  if (file.header().e_ident[EI_DATA] != ELFDATA2LSB) {
    throw Error(file.path().string() + " is for a big-endian machine.",
                "Only x86-64 and aarch64 can be profiled.");
  }
}

}  // namespace

Binary::Binary(const std::filesystem::path& path, const DebugSearch& search)
    : debug_search(search),
      file(path),
      is_go(file.section(".note.go.buildid") != nullptr),
      warnings(path.string()) {
  require_linked(file);
  debug_file = find_debug_file(file, search, warnings);
  symbols = read_symbols(file, debug_file.get(), warnings);
  try {
    imports = read_imports(file);
  } catch (const Malformed& cause) {
    warnings.add("its relocations are damaged, so PLT stubs have no name", cause.what());
  }
  try {
    read_unwind_entries(file, unwind_entries);
  } catch (const Malformed& cause) {
    warnings.add(".eh_frame is damaged, so the bounds of some functions are guessed", cause.what());
  }
  // Linkers leave the entries of discarded functions behind, at addresses that are no code.
  std::erase_if(unwind_entries, [&](const UnwindEntry& entry) {
    const Claim* section = file.code().find(entry.range.begin);
    return !section || entry.range.end <= entry.range.begin || entry.range.end > section->range.end;
  });
  std::ranges::stable_sort(unwind_entries, {}, start_of);
}

const Symbol* Binary::symbol_at(Address address) const {
  const auto found = std::ranges::lower_bound(symbols, address, {}, &Symbol::address);
  return found != symbols.end() && found->address == address ? &*found : nullptr;
}

std::span<const Symbol> Binary::symbols_at(Address address) const {
  const auto first = std::ranges::lower_bound(symbols, address, {}, &Symbol::address);
  return {first, std::ranges::upper_bound(first, symbols.end(), address, {}, &Symbol::address)};
}

const Import* Binary::import_at(Address slot) const {
  const auto found = std::ranges::lower_bound(imports, slot, {}, &Import::slot);
  return found != imports.end() && found->slot == slot ? &*found : nullptr;
}

std::span<const UnwindEntry> Binary::unwind_entries_in(Range range) const {
  const auto first = std::ranges::lower_bound(unwind_entries, range.begin, {}, start_of);
  return {first, std::ranges::lower_bound(first, unwind_entries.end(), range.end, {}, start_of)};
}

}  // namespace plumbline::hpcstruct
