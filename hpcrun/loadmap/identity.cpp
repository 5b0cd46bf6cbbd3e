#include "hpcrun/loadmap/identity.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "hpcrun/base/system.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {
namespace {

using measurement::IdentityKind;

constexpr std::string_view kDeleted = " (deleted)";

bool read_link(const char* link, Path& path) {
  const long size = sys(SYS_readlinkat, AT_FDCWD, link, path.data(), kMaxPath - 1);
  path.resize(failed(size) ? 0 : size);
  return !failed(size);
}

// Code that was moved onto huge pages belongs to some other file now.
bool is_own_file(std::string_view path) {
  return path.starts_with('/') && !(path.ends_with(kDeleted) && path.find("hugepage") != path.npos);
}

// This is quick and takes no descriptor, but needs a mapping that is exactly one segment.
bool find_by_link(const Image& image, const auto& process, Path& path) {
  return std::ranges::any_of(image.segments, [&](const Elf64_Phdr& segment) {
    if (segment.p_type != PT_LOAD) return false;
    const uintptr_t start = image.bias + segment.p_vaddr;
    const Text<80> link("/proc/", process, "/map_files/", Hex{round_down(start, page_size())}, "-",
                        Hex{round_up(start + segment.p_filesz, page_size())});
    return read_link(link.c_str(), path) && is_own_file(path.view());
  });
}

// If a line of the list of mappings is for part of the image, cuts it down to its path.
bool take_path(const Image& image, Path& line) {
  const std::string_view text = line.view();
  Range mapping;
  const char* const dash = std::from_chars(text.begin(), text.end(), mapping.start, 16).ptr;
  if (dash != text.end()) std::from_chars(dash + 1, text.end(), mapping.end, 16);
  const bool is_of_image = std::ranges::any_of(image.segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && segment.p_filesz > 0 &&
           mapping.contains(image.bias + segment.p_vaddr);
  });
  std::string_view path = text;
  path.remove_prefix(std::min(text.find('/'), text.size()));
  if (!is_of_image || !is_own_file(path)) return false;
  std::copy(path.begin(), path.end(), line.data());
  line.resize(path.size());
  return true;
}

bool find_in_list(const Image& image, Path& path) {
  const long list = open_path("/proc/thread-self/maps");
  if (failed(list)) return false;
  bool is_found = false;
  path.resize(0);
  char bytes[512];
  for (long size = 0; !is_found && (size = sys(SYS_read, list, bytes, sizeof bytes)) > 0;) {
    for (long at = 0; at < size && !is_found; ++at) {
      if (bytes[at] != '\n') {
        path << std::string_view(bytes + at, 1);
      } else if (is_found = take_path(image, path); !is_found) {
        path.resize(0);
      }
    }
  }
  sys(SYS_close, list);
  return is_found;
}

void append_checked(uintptr_t text, Path& path, CheckedMemory& memory) {
  for (char letter = 0; path.size() < kMaxPath - 1 && memory.read(text++, letter) && letter != 0;) {
    path << std::string_view(&letter, 1);
  }
}

void find_path(const loader::Object& object, Path& path, CheckedMemory& memory) {
  // When the loader was run as the program, the kernel takes it for the executable.
  if (object.is_executable && getauxval(AT_BASE) != 0) {
    // The first is gone once the main thread has ended. Emulators know only the first.
    if (read_link("/proc/self/exe", path) || read_link("/proc/thread-self/exe", path)) return;
  }
  // The kernel knows each mapping's file by its absolute path, wherever the program has gone since. "self" is
  // the main thread, which has no mappings once it has left.
  if (find_by_link(object.image, "self", path) ||
      find_by_link(object.image, static_cast<uint64_t>(sys(SYS_gettid)), path) ||
      find_in_list(object.image, path))
    return;

  const uintptr_t name = object.is_executable ? getauxval(AT_EXECFN) : object.name;
  path.resize(0);
  if (char first = 0; memory.read(name, first) && first != '/') {
    const long size = sys(SYS_getcwd, path.data(), kMaxPath);
    if (!failed(size)) path.resize(size - 1) << "/";
  }
  append_checked(name, path, memory);
}

std::optional<uint64_t> hash_file(const char* path) {
  const long descriptor = open_path(path);
  if (failed(descriptor)) return std::nullopt;
  const long size = sys(SYS_lseek, descriptor, 0, SEEK_END);
  const long bytes = sys(SYS_mmap, nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  sys(SYS_close, descriptor);
  if (failed(bytes)) return std::nullopt;
  const uint64_t hash = binary_hash(reinterpret_cast<const void*>(bytes), size);
  sys(SYS_munmap, bytes, size);
  return hash;
}

void set_identity(measurement::Module& module, IdentityKind kind, const void* bytes, size_t size) {
  module.identity_kind = kind;
  module.identity_size = static_cast<uint8_t>(std::min(size, sizeof module.identity));
  std::memcpy(module.identity, bytes, module.identity_size);
}

}  // namespace

Identity::Identity(const loader::Object& object, std::string_view vdso_name, CheckedMemory& memory) {
  // Without a vDSO there is no name for it, and getauxval would set errno.
  const bool is_vdso = !vdso_name.empty() && object.image.start == getauxval(AT_SYSINFO_EHDR);
  module.flags = is_vdso ? measurement::kVdso : object.is_executable ? measurement::kExecutable : 0;
  if (is_vdso) {
    path << vdso_name;
  } else {
    find_path(object, path, memory);
  }
  const bool is_deleted = path.view().ends_with(kDeleted);
  if (is_deleted) path.resize(path.size() - kDeleted.size());

  if (const std::string_view id = object.image.note("GNU", NT_GNU_BUILD_ID, memory); !id.empty()) {
    set_identity(module, IdentityKind::kBuildId, id.data(), id.size());
  } else if (!is_vdso && (!is_deleted || object.is_executable)) {
    const std::optional<uint64_t> hash = hash_file(is_deleted ? "/proc/thread-self/exe" : path.c_str());
    if (hash) set_identity(module, IdentityKind::kContent, &*hash, sizeof *hash);
  }
}

}  // namespace plumbline::run
