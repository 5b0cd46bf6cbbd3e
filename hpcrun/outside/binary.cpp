#include "hpcrun/outside/binary.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/system.hpp"
#include "hpcrun/unwind/row.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run::outside {
namespace {

struct Contents {
  std::shared_ptr<const uint8_t> bytes;
  size_t size = 0;
};

Contents own(void* pages, size_t size) {
  return {{static_cast<const uint8_t*>(pages), [=](const uint8_t*) { unmap_pages(pages, size); }}, size};
}

// With an `inode`, only if it is that file.
Contents map_file(const std::string& path, uint64_t inode) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || (inode != 0 && status.st_ino != inode))
    return {};
  const long descriptor = open_path(path.c_str());
  const long pages = sys(SYS_mmap, nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  sys(SYS_close, descriptor);
  return failed(pages) ? Contents{} : own(reinterpret_cast<void*>(pages), status.st_size);
}

// Puts the parts that are mapped back at their offsets. The first of two that share a page is the unchanged.
Contents copy_from_memory(long pid, const Region& code) {
  std::vector<Region> parts = regions_of(pid);
  std::erase_if(parts, [&](const Region& part) { return part.inode != code.inode; });
  size_t size = 0;
  for (const Region& part : parts) size = std::max(size, part.offset + part.range.end - part.range.start);
  auto* pages = static_cast<std::byte*>(map_pages(size));
  for (auto part = parts.rbegin(); pages && part != parts.rend(); ++part)
    read_memory(pid, part->range.start, {pages + part->offset, part->range.end - part->range.start});
  return pages ? own(pages, size) : Contents{};
}

Contents find_contents(long pid, const Region& region) {
  // All processes have the same.
  if (region.path == "[vdso]") {
    const auto* image = reinterpret_cast<const uint8_t*>(getauxval(AT_SYSINFO_EHDR));
    return {{image, [](const uint8_t*) {}}, image ? region.range.end - region.range.start : 0};
  }
  if (region.inode == 0) return {};
  const std::string process = "/proc/" + std::to_string(pid);
  Contents found = map_file(region.path, region.inode);
  if (!found.bytes) found = map_file(process + "/root" + region.path, region.inode);
  if (!found.bytes && executable_of(pid).starts_with(region.path)) found = map_file(process + "/exe", 0);
  return found.bytes ? found : copy_from_memory(pid, region);
}

std::string_view text_at(std::span<const char> texts, size_t offset) {
  const std::span rest = texts.subspan(std::min(offset, texts.size()));
  return {rest.data(), strnlen(rest.data(), rest.size())};
}

}  // namespace

std::unique_ptr<Binary> Binary::load(long pid, const Region& region) {
  auto [bytes, size] = find_contents(pid, region);
  const bool is_elf = size >= sizeof(Elf64_Ehdr) && std::memcmp(bytes.get(), ELFMAG, SELFMAG) == 0 &&
                      bytes.get()[EI_CLASS] == ELFCLASS64;
  return std::unique_ptr<Binary>(is_elf ? new Binary(std::move(bytes), size) : nullptr);
}

Binary::Binary(std::shared_ptr<const uint8_t> bytes, size_t size) : bytes_(std::move(bytes)), size_(size) {
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(bytes_.get());
  segments_ = items<Elf64_Phdr>(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  sections_ = items<Elf64_Shdr>(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  if (segment(PT_GNU_EH_FRAME) || header.e_shstrndx >= sections_.size()) return;
  const Elf64_Shdr& names = sections_[header.e_shstrndx];
  for (const Elf64_Shdr& section : sections_) {
    if (text_at(items<char>(names.sh_offset, names.sh_size), section.sh_name) == ".eh_frame")
      index_unwind_entries(section);
  }
}

const void* Binary::at(uint64_t offset, uint64_t size) const {
  return offset <= size_ && size <= size_ - offset ? bytes_.get() + offset : nullptr;
}

template <class Item>
std::span<const Item> Binary::items(uint64_t offset, uint64_t size) const {
  const void* first = offset % alignof(Item) == 0 ? at(offset, size) : nullptr;
  return {static_cast<const Item*>(first), first ? size / sizeof(Item) : 0};
}

const Elf64_Phdr* Binary::segment(uint32_t type) const {
  const auto found = std::ranges::find(segments_, type, &Elf64_Phdr::p_type);
  return found == segments_.end() ? nullptr : &*found;
}

void Binary::index_unwind_entries(const Elf64_Shdr& section) {
  const dwarf::Bytes entries = items<uint8_t>(section.sh_offset, section.sh_size);
  indexed_address_ = section.sh_addr;
  index_address_ = indexed_address_ + entries.size();
  std::vector<std::pair<int32_t, int32_t>> table;  // From the index to a function, and to its entry.
  size_t offset_size = 0;
  for (ByteCursor rest(entries, indexed_address_); !rest.at_end();) {
    const uint64_t address = rest.address();
    ByteCursor record = rest.take_record(offset_size);
    const uint64_t link = record.address();
    const uint64_t distance = record.fixed(4);
    if (distance == 0) continue;
    ByteCursor common = rest.at(link - distance).take_record(offset_size);
    common.skip(4);
    const dwarf::Fde function(record, dwarf::Cie(common));
    if (function.begin < function.end)
      table.emplace_back(function.begin - index_address_, address - index_address_);
  }
  std::ranges::sort(table);

  indexed_.assign(entries.begin(), entries.end());
  indexed_.insert(indexed_.end(), {1, DW_EH_PE_omit, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4});
  const auto append = [&](uint32_t word) {
    for (const int shift : {0, 8, 16, 24}) indexed_.push_back(word >> shift);
  };
  append(table.size());
  for (const auto& [function, entry] : table) {
    append(function);
    append(entry);
  }
}

uintptr_t Binary::bias_of(const Region& region) const {
  for (const Elf64_Phdr& each : segments_) {
    const Range in_file{round_down(each.p_offset, page_size()), each.p_offset + each.p_filesz};
    if (each.p_type == PT_LOAD && (each.p_flags & PF_X) && in_file.contains(region.offset))
      return region.range.start - region.offset + each.p_offset - each.p_vaddr;
  }
  return region.range.start - region.offset;
}

UnwindTables Binary::tables(uintptr_t bias) const {
  if (const Elf64_Phdr* index = segment(PT_GNU_EH_FRAME))
    return {bias + index->p_vaddr,
            ByteCursor({bytes_.get(), size_}, bias + index->p_vaddr - index->p_offset)};
  return {bias + index_address_, ByteCursor(indexed_, bias + indexed_address_)};
}

measurement::Module Binary::identity() const {
  measurement::Module module{};
  const auto set = [&](measurement::IdentityKind kind, const void* bytes, size_t size) {
    module = {kind, static_cast<uint8_t>(std::min(size, sizeof module.identity))};
    std::memcpy(module.identity, bytes, module.identity_size);
    return module;
  };
  for (const Elf64_Phdr& each : segments_) {
    if (each.p_type != PT_NOTE) continue;
    ByteCursor notes(items<uint8_t>(each.p_offset, each.p_filesz));
    const auto take = [&](uint64_t size) {
      const dwarf::Bytes bytes = notes.bytes(size);
      notes.skip(std::min(notes.remaining(), -notes.address() % (each.p_align == 8 ? 8 : 4)));
      return bytes;
    };
    while (!notes.at_end()) {
      const uint64_t name_size = notes.fixed(4), size = notes.fixed(4), type = notes.fixed(4);
      const dwarf::Bytes name = take(name_size), id = take(size);
      if (type == NT_GNU_BUILD_ID && std::ranges::equal(name, "GNU") && !id.empty())
        return set(measurement::IdentityKind::kBuildId, id.data(), id.size());
    }
  }
  const uint64_t hash = binary_hash(bytes_.get(), size_);
  return set(measurement::IdentityKind::kContent, &hash, sizeof hash);
}

Range Binary::symbol(std::string_view name) const {
  // A program that has a loader exports what we look for, and its full table may be huge.
  const uint32_t type = std::ranges::count(sections_, SHT_SYMTAB, &Elf64_Shdr::sh_type) > 0 && is_static()
                            ? SHT_SYMTAB
                            : SHT_DYNSYM;
  for (const Elf64_Shdr& table : sections_) {
    if (table.sh_type != type || table.sh_link >= sections_.size()) continue;
    const std::span names = items<char>(sections_[table.sh_link].sh_offset, sections_[table.sh_link].sh_size);
    for (const Elf64_Sym& each : items<Elf64_Sym>(table.sh_offset, table.sh_size)) {
      if (each.st_shndx != SHN_UNDEF && text_at(names, each.st_name) == name)
        return {each.st_value, each.st_value + each.st_size};
    }
  }
  return {};
}

}  // namespace plumbline::run::outside
