#include "hpcrun/settings/executable.hpp"

#include <elf.h>
#include <sys/stat.h>

#include <optional>
#include <span>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/system.hpp"

namespace plumbline::run {
namespace {

bool is_regular(const Path& path, struct stat& status) {
  return sys(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, 0) == 0 && S_ISREG(status.st_mode);
}

// The loader ignores LD_PRELOAD when exec gives the program rights that its caller lacks.
bool is_privileged(const Path& path, const struct stat& status) {
  constexpr mode_t kSetGid = S_ISGID | S_IXGRP;
  return (status.st_mode & S_ISUID) ||
         ((status.st_mode & kSetGid) == kSetGid && status.st_gid != sys(SYS_getgid)) ||
         (sys(SYS_getuid) != 0 && sys(SYS_getxattr, path.c_str(), "security.capability", nullptr, 0) > 0);
}

template <typename Item>
bool read_at(long descriptor, uint64_t offset, Item* items, size_t count) {
  const size_t size = count * sizeof(Item);
  return sys(SYS_pread64, descriptor, items, size, offset) == static_cast<long>(size);
}

// With `address`, the one that holds it.
std::optional<Elf64_Phdr> find_segment(long descriptor, const Elf64_Ehdr& header, Elf64_Word type,
                                       std::optional<uint64_t> address = {}) {
  Elf64_Phdr segments[32];
  for (size_t first = 0; first < header.e_phnum; first += std::size(segments)) {
    const size_t count = std::min<size_t>(header.e_phnum - first, std::size(segments));
    if (!read_at(descriptor, header.e_phoff + first * sizeof *segments, segments, count)) break;
    for (const Elf64_Phdr& segment : std::span(segments, count)) {
      if (segment.p_type == type && (!address || *address - segment.p_vaddr < segment.p_filesz))
        return segment;
    }
  }
  return std::nullopt;
}

// Where in the file the name of the first needed library is, or 0.
uint64_t offset_of_first_needed(long descriptor) {
  Elf64_Ehdr header{};
  if (!read_at(descriptor, 0, &header, 1) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return 0;
  const auto dynamic = find_segment(descriptor, header, PT_DYNAMIC);
  Elf64_Dyn entries[512];
  const size_t count = dynamic ? std::min(dynamic->p_filesz / sizeof *entries, std::size(entries)) : 0;
  if (count == 0 || !read_at(descriptor, dynamic->p_offset, entries, count)) return 0;
  const Elf64_Dyn* needed = std::ranges::find(entries, entries + count, DT_NEEDED, &Elf64_Dyn::d_tag);
  const Elf64_Dyn* names = std::ranges::find(entries, entries + count, DT_STRTAB, &Elf64_Dyn::d_tag);
  if (needed == entries + count || names == entries + count) return 0;
  const uint64_t address = names->d_un.d_ptr + needed->d_un.d_val;
  const auto segment = find_segment(descriptor, header, PT_LOAD, address);
  return segment ? address - segment->p_vaddr + segment->p_offset : 0;
}

Obstacle find_obstacle_in_elf(long descriptor, const Elf64_Ehdr& header, const Path& path) {
  if (header.e_ident[EI_CLASS] == ELFCLASS32) return Obstacle::k32Bit;
  if (header.e_machine != arch::kMachine) return Obstacle::kOtherMachine;
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN) return Obstacle::kNone;
  // A file that is cut short is exec's to refuse.
  if (!find_segment(descriptor, header, PT_LOAD)) return Obstacle::kNone;
  if (const auto segment = find_segment(descriptor, header, PT_INTERP)) {
    char loader[256] = {};
    sys(SYS_pread64, descriptor, loader, sizeof loader - 1, segment->p_offset);
    return base_name(loader).starts_with("ld-musl") ? Obstacle::kOtherLibc : Obstacle::kNone;
  }
  // The loader needs no loader, and can be run by hand.
  const std::string_view name = base_name(path.view());
  return name.starts_with("ld-") || name == "ld.so" ? Obstacle::kNone : Obstacle::kStatic;
}

}  // namespace

Obstacle find_obstacle(Path& path) {
  constexpr int kMostNestedScripts = 5;
  for (int depth = 0; depth < kMostNestedScripts; ++depth) {
    struct stat status {};
    if (!is_regular(path, status)) break;
    const long descriptor = open_path(path.c_str());
    union {
      char line[256] = {};
      Elf64_Ehdr header;
    } start;
    sys(SYS_read, descriptor, start.line, sizeof start.line - 1);
    const std::string_view line = start.line;
    const Obstacle obstacle =
        line.starts_with(ELFMAG) ? find_obstacle_in_elf(descriptor, start.header, path) : Obstacle::kNone;
    sys(SYS_close, descriptor);
    if (!line.starts_with("#!")) return is_privileged(path, status) ? Obstacle::kPrivileged : obstacle;

    const char* interpreter = start.line + 2 + std::strspn(start.line + 2, " \t");
    path.resize(0) << std::string_view(interpreter, std::strcspn(interpreter, " \t\n"));
  }
  return Obstacle::kNone;
}

Text<256> first_needed_library(const Path& path) {
  struct stat status {};
  if (!is_regular(path, status)) return {};
  const long descriptor = open_path(path.c_str());
  char name[256] = {};
  if (const uint64_t offset = offset_of_first_needed(descriptor))
    sys(SYS_pread64, descriptor, name, sizeof name - 1, offset);
  sys(SYS_close, descriptor);
  return Text<256>(name);
}

Path find_program(std::string_view name, const char* search_path, int access) {
  Path path(name);
  if (name.find('/') != std::string_view::npos) return path;
  for (const char* folder = search_path ? search_path : "/bin:/usr/bin";; ++folder) {
    const size_t size = std::strcspn(folder, ":");
    path.resize(0) << (size ? std::string_view(folder, size) : ".") << "/" << name;
    struct stat status {};
    if (is_regular(path, status) && sys(SYS_faccessat, AT_FDCWD, path.c_str(), access) == 0) return path;
    if (*(folder += size) == '\0') break;
  }
  path.resize(0);
  return path;
}

}  // namespace plumbline::run
