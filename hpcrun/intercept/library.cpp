#include "hpcrun/intercept/library.hpp"

#include <sys/mman.h>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/system.hpp"

namespace plumbline::run {

Library::Library(const dl_phdr_info& info, size_t place)
    : path_(info.dlpi_name),
      bias_(info.dlpi_addr),
      segments_(info.dlpi_phdr, info.dlpi_phnum),
      place_(place) {
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type == PT_DYNAMIC) dynamic_ = reinterpret_cast<const Elf64_Dyn*>(bias_ + segment.p_vaddr);
  }
}

Library::Library(const link_map& map) : path_(map.l_name), bias_(map.l_addr), dynamic_(map.l_ld) {}

std::optional<Library> Library::at(const void* address) {
  return find([&](const Library& library) { return library.holds(address); });
}

std::optional<Library> Library::at_place(size_t place) {
  return find([&](const Library& library) { return library.place() == place; });
}

uintptr_t Library::number(Elf64_Sxword tag) const {
  for (const Elf64_Dyn* entry = dynamic_; entry && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

const Elf64_Phdr* Library::segment_at(const void* address, Elf64_Word type) const {
  const uintptr_t linked = reinterpret_cast<uintptr_t>(address) - bias_;
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type == type && linked - segment.p_vaddr < segment.p_memsz) return &segment;
  }
  return nullptr;
}

bool Library::holds(const void* address) const { return segment_at(address, PT_LOAD) != nullptr; }

bool Library::needs(const Library& other) const {
  const uintptr_t soname = other.number(DT_SONAME);
  const std::string_view official = soname ? other.table<char>(DT_STRTAB) + soname : "";
  const std::string_view file = base_name(other.path_);
  const char* names = table<char>(DT_STRTAB);
  for (const Elf64_Dyn* entry = dynamic_; entry && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    const std::string_view needed = names + entry->d_un.d_val;
    if (needed == official || base_name(needed) == file) return true;
  }
  return false;
}

const Elf64_Sym* Library::symbol_at(uint32_t index, const char* name) const {
  const Elf64_Sym& symbol = table<Elf64_Sym>(DT_SYMTAB)[index];
  const bool is_it =
      symbol.st_shndx != SHN_UNDEF && std::strcmp(name, table<char>(DT_STRTAB) + symbol.st_name) == 0;
  return is_it ? &symbol : nullptr;
}

void* Library::definition(const char* name) const {
  const Elf64_Sym* symbol = find_symbol(name);
  return symbol ? reinterpret_cast<void*>(bias_ + symbol->st_value) : nullptr;
}

size_t Library::size_of(const char* name) const {
  const Elf64_Sym* symbol = find_symbol(name);
  return symbol ? symbol->st_size : 0;
}

bool Library::has_text(std::string_view text) const {
  // Newer linkers keep constants apart from code, and after it.
  return std::any_of(segments_.rbegin(), segments_.rend(), [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && (segment.p_flags & (PF_R | PF_W)) == PF_R &&
           std::string_view(reinterpret_cast<const char*>(bias_ + segment.p_vaddr), segment.p_filesz)
                   .find(text) != text.npos;
  });
}

const Elf64_Sym* Library::find_symbol(const char* name) const {
  struct Header {
    uint32_t buckets, first_symbol, filter_words, filter_shift;
  };
  const auto* header = table<Header>(DT_GNU_HASH);
  if (!header) {
    // The older kind of table is rare. Its second word is the number of symbols.
    const auto* words = table<uint32_t>(DT_HASH);
    for (uint32_t index = 1; words && index < words[1]; ++index) {
      if (const Elf64_Sym* symbol = symbol_at(index, name)) return symbol;
    }
    return nullptr;
  }
  if (header->buckets == 0) return nullptr;
  const auto* buckets = reinterpret_cast<const uint32_t*>(header + 1) + size_t{2} * header->filter_words;
  const uint32_t* hashes = buckets + header->buckets - header->first_symbol;
  uint32_t hash = 5381;
  for (const char* at = name; *at; ++at) hash = hash * 33 + static_cast<uint8_t>(*at);
  // The lowest bit of a stored hash marks the last symbol of its bucket.
  for (uint32_t index = buckets[hash % header->buckets]; index != 0;
       index = hashes[index] & 1 ? 0 : index + 1) {
    if (const Elf64_Sym* symbol = (hashes[index] | 1) == (hash | 1) ? symbol_at(index, name) : nullptr)
      return symbol;
  }
  return nullptr;
}

Library Library::root() const {
  const std::optional<Library> first =
      find([&](const Library& library) { return library.place() >= place_ || library.needs(*this); });
  return first && first->place() < place_ ? first->root() : *this;
}

void Library::rebind(const Import& import, void* address) const {
  const Elf64_Phdr* segment = segment_at(import.slot, PT_LOAD);
  if (!segment || !(segment->p_flags & PF_W)) return;
  // The loader has made the whole pages of this part read-only.
  const Elf64_Phdr* sealed = segment_at(import.slot, PT_GNU_RELRO);
  const size_t size = page_size();
  const uintptr_t page = round_down(reinterpret_cast<uintptr_t>(import.slot), size);
  const bool is_sealed = sealed && page + size <= bias_ + sealed->p_vaddr + sealed->p_memsz;
  if (is_sealed && failed(sys(SYS_mprotect, page, size, PROT_READ | PROT_WRITE))) return;
  *import.slot = address;
  if (is_sealed) sys(SYS_mprotect, page, size, PROT_READ);
}

void* first_definition(const char* name) {
  void* address = nullptr;
  const auto has_it = [&](const Library& library) {
    address = library.place() > 0 ? library.definition(name) : nullptr;
    return address && !is_our_code(address);
  };
  return Library::find(has_it) ? address : nullptr;
}

bool is_our_code(const void* address) {
  return any_of_ours([&](const link_map& map) {
    return address >= reinterpret_cast<const void*>(map.l_addr) && address < map.l_ld;
  });
}

bool is_our_export(const char* name) {
  return any_of_ours([&](const link_map& map) { return Library(map).definition(name) != nullptr; });
}

}  // namespace plumbline::run
