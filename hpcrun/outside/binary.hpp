// A program or library that another process has mapped, as we read it for ourselves.
#pragma once

#include <elf.h>

#include <memory>

#include "hpcrun/outside/kernel_files.hpp"
#include "hpcrun/unwind/mapping.hpp"

namespace plumbline::run::outside {

class Binary {
 public:
  // From the file, or from the process's memory if that was deleted or replaced. Null if it is no ELF file.
  static std::unique_ptr<Binary> load(long pid, const Region& region);

  // From an ELF virtual address to one in the process.
  uintptr_t bias_of(const Region& region) const;
  UnwindTables tables(uintptr_t bias) const;
  measurement::Module identity() const;
  bool is_static() const { return !segment(PT_INTERP); }
  // Null unless the file has them all.
  const void* at(uint64_t offset, uint64_t size) const;
  // The ELF virtual addresses of what it defines under this name. Empty if there is none.
  Range symbol(std::string_view name) const;

 private:
  explicit Binary(std::shared_ptr<const uint8_t> bytes, size_t size);

  template <class Item>
  std::span<const Item> items(uint64_t offset, uint64_t size) const;
  const Elf64_Phdr* segment(uint32_t type) const;
  void index_unwind_entries(const Elf64_Shdr& section);

  std::shared_ptr<const uint8_t> bytes_;
  size_t size_;
  std::span<const Elf64_Phdr> segments_;
  std::span<const Elf64_Shdr> sections_;
  // Where the linker made no .eh_frame_hdr: a copy of .eh_frame, and then one of our making.
  std::vector<uint8_t> indexed_;
  uint64_t indexed_address_ = 0;
  uint64_t index_address_ = 0;
};

}  // namespace plumbline::run::outside
