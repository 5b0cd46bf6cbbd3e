#include "hpcrun/loadmap/loader.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <atomic>

namespace plumbline::run::loader {
namespace {

constexpr size_t kMostObjects = 1 << 16;

std::span<const link_map*> permanent_maps;  // Sorted.
size_t headers_offset = 0;                  // Of a ProgramHeaders in a link map, or 0.
bool has_find_object = false;
std::atomic<bool> has_namespaces = false;

bool is_permanent(const link_map* map) { return std::ranges::binary_search(permanent_maps, map); }

// The loader keeps these in the private part of each link map. They are right even where the file's headers
// are not loaded, or do not follow its ELF header.
struct ProgramHeaders {
  uintptr_t address;
  uintptr_t entry;
  uint16_t count;
};

// Their place differs between releases of glibc, but the kernel has told us those of the executable.
size_t find_headers_offset() {
  constexpr size_t kLargestLinkMap = 2048;
  CheckedMemory memory;
  const auto map = reinterpret_cast<uintptr_t>(_r_debug.r_map);
  const ProgramHeaders known{getauxval(AT_PHDR), getauxval(AT_ENTRY),
                             static_cast<uint16_t>(getauxval(AT_PHNUM))};
  ProgramHeaders seen;
  for (size_t at = sizeof(link_map); at < kLargestLinkMap && memory.read(map + at, seen);
       at += sizeof(uintptr_t)) {
    if (seen.address == known.address && seen.entry == known.entry && seen.count == known.count) return at;
  }
  return 0;
}

struct Found {
  const link_map* map = nullptr;
  uintptr_t start = 0;
};

Found find_object([[maybe_unused]] uintptr_t address) {
#if __GLIBC_PREREQ(2, 35)
  dl_find_object found;
  if (has_find_object && _dl_find_object(reinterpret_cast<void*>(address), &found) == 0) {
    return {found.dlfo_link_map, reinterpret_cast<uintptr_t>(found.dlfo_map_start)};
  }
#endif
  return {};
}

// Segments lie side by side, so an image's header is the first one below any address in it.
std::optional<Image> image_around(uintptr_t address, CheckedMemory& memory) {
  constexpr size_t kLargestImage = size_t{1} << 30;
  const uintptr_t first = round_down(address, kSmallPage);
  for (uintptr_t page = first; first - page < kLargestImage && memory.can_read(page, 1); page -= kSmallPage) {
    if (std::optional<Image> image = Image::at(page, memory)) return image;
  }
  return std::nullopt;
}

std::optional<Image> image_of(const link_map* map, const link_map& copy, CheckedMemory& memory) {
  const auto dynamic = reinterpret_cast<uintptr_t>(copy.l_ld);
  std::optional<Image> image;
  if (headers_offset == 0) {
    image = image_around(dynamic, memory);
  } else if (ProgramHeaders headers;
             memory.read(reinterpret_cast<uintptr_t>(map) + headers_offset, headers)) {
    image = Image::from_headers(headers.address, headers.count, copy.l_addr, memory);
  }
  // The link map may be half made, or freed.
  return image && image->dynamic_section().start == dynamic ? image : std::nullopt;
}

std::optional<Object> object_of(const link_map* map, uintptr_t address, CheckedMemory& memory) {
  link_map copy;
  if (!memory.read(reinterpret_cast<uintptr_t>(map), copy)) return std::nullopt;
  Object object;
  if (map == _r_debug.r_map) {
    object = executable(memory);
  } else {
    const std::optional<Image> image = image_of(map, copy, memory);
    if (!image) return std::nullopt;
    object = {*image, reinterpret_cast<uintptr_t>(copy.l_name), false, is_permanent(map)};
  }
  return object.image.has_code_at(address) ? std::optional(object) : std::nullopt;
}

// Another thread may be changing the list that debuggers read, so every step is checked. Its entries
// have no extent: the owner is the last to begin below the address or, if it was linked to begin
// elsewhere than at 0, the first whose dynamic section is above.
std::optional<Object> find_in_list(uintptr_t address, CheckedMemory& memory) {
  const link_map *below = nullptr, *above = nullptr;
  uintptr_t gap_below = UINTPTR_MAX, gap_above = UINTPTR_MAX;
  const link_map* map = _r_debug.r_map;
  for (size_t count = 0; map && count < kMostObjects; ++count, map = map->l_next) {
    if (count >= permanent_maps.size() && !memory.can_read(reinterpret_cast<uintptr_t>(map), sizeof *map))
      break;
    if (const uintptr_t gap = address - map->l_addr; gap < gap_below) below = map, gap_below = gap;
    if (const uintptr_t gap = reinterpret_cast<uintptr_t>(map->l_ld) - address; gap < gap_above) {
      above = map, gap_above = gap;
    }
  }
  const std::optional<Object> object = object_of(below, address, memory);
  return object ? object : object_of(above, address, memory);
}

}  // namespace

void start(bool is_first, bool use_find_object) {
  has_find_object = use_find_object && __GLIBC_PREREQ(2, 35);
  headers_offset = find_headers_offset();
  // The loader itself is the last object that is certain to have come with the program.
  size_t count = 0;
  size_t up_to_loader = 0;
  for (const link_map* map = _r_debug.r_map; map; map = map->l_next) {
    ++count;
    if (map->l_addr == _r_debug.r_ldbase) up_to_loader = count;
  }
  if (!is_first) count = up_to_loader;

  auto* maps = static_cast<const link_map**>(allocate_forever(count * sizeof(uintptr_t)));
  if (!maps) return;
  const link_map* map = _r_debug.r_map;
  for (size_t index = 0; index < count; ++index, map = map->l_next) maps[index] = map;
  permanent_maps = {maps, count};
  std::ranges::sort(permanent_maps);
}

std::optional<Object> find(uintptr_t address, CheckedMemory& memory) {
  if (has_find_object) {
    const Found found = find_object(address);
    return found.map ? object_of(found.map, address, memory) : std::nullopt;
  }
  if (std::optional<Object> object = find_in_list(address, memory)) return object;
  const std::optional<Image> image = has_namespaces ? image_around(address, memory) : std::nullopt;
  return image && image->has_code_at(address) ? std::optional(Object{*image}) : std::nullopt;
}

Object executable(CheckedMemory& memory) {
  const std::optional<Image> image =
      Image::from_headers(getauxval(AT_PHDR), getauxval(AT_PHNUM), _r_debug.r_map->l_addr, memory);
  return {image.value_or(Image{}), 0, true, true};
}

bool confirms(uintptr_t address, uintptr_t start) { return find_object(address).start == start; }

void expect_namespaces() { has_namespaces = true; }

}  // namespace plumbline::run::loader
