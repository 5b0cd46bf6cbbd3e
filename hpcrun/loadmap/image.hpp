#pragma once

#include <elf.h>

#include <optional>
#include <span>
#include <string_view>

#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/unwind/mapping.hpp"

namespace plumbline::run {

// An ELF file as it lies in memory, read from its program headers.
struct Image {
  static std::optional<Image> from_headers(uintptr_t program_headers, size_t count, uintptr_t bias,
                                           CheckedMemory& memory);
  static std::optional<Image> at(uintptr_t elf_header, CheckedMemory& memory);

  bool has_code_at(uintptr_t address) const;
  Range dynamic_section() const;

  // Bytes that differ from one file to another: the build id, or else the first constant page.
  Range fingerprint(CheckedMemory& memory) const;

  // The bytes of the note with this owner and type, or none.
  std::string_view note(std::string_view owner, uint32_t type, CheckedMemory& memory) const;

  std::span<const Elf64_Phdr> segments;
  uintptr_t bias = 0;   // From an ELF virtual address to one in memory.
  uintptr_t start = 0;  // Of the first page.
  UnwindTables tables;
};

}  // namespace plumbline::run
