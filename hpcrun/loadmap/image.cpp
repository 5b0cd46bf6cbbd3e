#include "hpcrun/loadmap/image.hpp"

#include <algorithm>

namespace plumbline::run {
namespace {

Range range_of(const Elf64_Phdr& segment, uintptr_t bias) {
  return {bias + segment.p_vaddr, bias + segment.p_vaddr + segment.p_memsz};
}

const Elf64_Phdr* first_of_type(std::span<const Elf64_Phdr> segments, uint32_t type) {
  const auto found = std::ranges::find(segments, type, &Elf64_Phdr::p_type);
  return found == segments.end() ? nullptr : &*found;
}

bool is_readable_load(const Elf64_Phdr& segment) {
  return segment.p_type == PT_LOAD && (segment.p_flags & PF_R);
}

// The readable segments that lie around `address` with no page between them. Empty if none holds it.
Range readable_around(uintptr_t address, std::span<const Elf64_Phdr> segments, uintptr_t bias) {
  Range run;
  for (const Elf64_Phdr& segment : segments) {
    if (!is_readable_load(segment)) continue;
    const Range next = range_of(segment, bias);
    const bool adjoins = round_down(next.start, page_size()) <= round_up(run.end, page_size());
    if (!adjoins && run.contains(address)) break;
    run = adjoins && run.end != 0 ? Range{run.start, std::max(run.end, next.end)} : next;
  }
  return run.contains(address) ? run : Range{};
}

}  // namespace

std::optional<Image> Image::from_headers(uintptr_t program_headers, size_t count, uintptr_t bias,
                                         CheckedMemory& memory) {
  if (!memory.can_read(program_headers, count * sizeof(Elf64_Phdr))) return std::nullopt;
  Image image{{reinterpret_cast<const Elf64_Phdr*>(program_headers), count}, bias};
  const Elf64_Phdr* first = first_of_type(image.segments, PT_LOAD);
  if (!first) return std::nullopt;
  image.start = round_down(bias + first->p_vaddr, page_size());

  if (const Elf64_Phdr* index = first_of_type(image.segments, PT_GNU_EH_FRAME)) {
    // The entries need not be in the same segment as their index.
    const Range readable = readable_around(bias + index->p_vaddr, image.segments, bias);
    const dwarf::Bytes bytes(reinterpret_cast<const uint8_t*>(readable.start), readable.end - readable.start);
    if (!bytes.empty()) image.tables = {bias + index->p_vaddr, ByteCursor(bytes, readable.start)};
  }
  return image;
}

std::optional<Image> Image::at(uintptr_t elf_header, CheckedMemory& memory) {
  Elf64_Ehdr header;
  if (!memory.read(elf_header, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return std::nullopt;
  // Unbiased, the first segment's address tells how far the image was moved.
  const std::optional<Image> unbiased = from_headers(elf_header + header.e_phoff, header.e_phnum, 0, memory);
  if (!unbiased) return std::nullopt;
  return from_headers(elf_header + header.e_phoff, header.e_phnum, elf_header - unbiased->start, memory);
}

bool Image::has_code_at(uintptr_t address) const {
  return std::ranges::any_of(segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && (segment.p_flags & PF_X) && range_of(segment, bias).contains(address);
  });
}

Range Image::dynamic_section() const {
  const Elf64_Phdr* dynamic = first_of_type(segments, PT_DYNAMIC);
  return dynamic ? range_of(*dynamic, bias) : Range{};
}

Range Image::fingerprint(CheckedMemory& memory) const {
  if (const std::string_view id = note("GNU", NT_GNU_BUILD_ID, memory); !id.empty())
    return {reinterpret_cast<uintptr_t>(id.begin()), reinterpret_cast<uintptr_t>(id.end())};
  for (const Elf64_Phdr& segment : segments) {
    if (!is_readable_load(segment) || (segment.p_flags & PF_W) || segment.p_memsz == 0) continue;
    const uintptr_t first = bias + segment.p_vaddr;
    return {first, round_down(first, kSmallPage) + kSmallPage};
  }
  return dynamic_section();  // All is writable, as after `ld -N`.
}

std::string_view Image::note(std::string_view owner, uint32_t type, CheckedMemory& memory) const {
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const Range notes = range_of(segment, bias);
    if (!readable_around(notes.start, segments, bias).contains(notes.start)) continue;
    const size_t alignment = segment.p_align == 8 ? 8 : 4;
    Elf64_Nhdr header;
    for (uintptr_t next = notes.start; notes.contains(next, sizeof header) && memory.read(next, header);) {
      const uintptr_t name = next + sizeof header;
      const uintptr_t contents = round_up(name + header.n_namesz, alignment);
      const size_t size = contents + header.n_descsz - next;
      if (!notes.contains(next, size) || !memory.can_read(next, size)) break;
      const auto* text = reinterpret_cast<const char*>(name);
      if (header.n_type == type && std::string_view(text, strnlen(text, header.n_namesz)) == owner) {
        return {reinterpret_cast<const char*>(contents), header.n_descsz};
      }
      next = round_up(next + size, alignment);
    }
  }
  return {};
}

}  // namespace plumbline::run
