#include "hpcstruct/binary/debug_file.hpp"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace plumbline::hpcstruct {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> debug_roots(const DebugSearch& search) {
  std::vector<fs::path> roots = search.folders;
  roots.emplace_back("/usr/lib/debug");
  return roots;
}

std::unique_ptr<ElfFile> open_with_build_id(const fs::path& path, Bytes build_id) {
  std::unique_ptr<ElfFile> file = ElfFile::try_open(path);
  return file && std::ranges::equal(file->build_id(), build_id) ? std::move(file) : nullptr;
}

std::unique_ptr<ElfFile> find_by_build_id(Bytes build_id, const DebugSearch& search) {
  if (build_id.empty()) return nullptr;
  const std::string hex = structure::Identity::of_build_id(build_id).hex();
  for (const fs::path& root : debug_roots(search)) {
    const fs::path path = root / ".build-id" / hex.substr(0, 2) / (hex.substr(2) + ".debug");
    if (auto file = open_with_build_id(path, build_id)) return file;
  }
  return nullptr;
}

// The client library needs curl and dozens of other libraries, so it is loaded only when asked for.
std::unique_ptr<ElfFile> download(Bytes build_id, const DebugSearch& search) {
  const char* const servers = std::getenv("DEBUGINFOD_URLS");
  if (!search.use_debuginfod || build_id.empty() || !servers || *servers == '\0') return nullptr;
  static void* const library = [] {
    void* const handle = dlopen("libdebuginfod.so.1", RTLD_NOW);
    if (!handle) warn("DEBUGINFOD_URLS is ignored, since libdebuginfod is not installed.");
    return handle;
  }();
  if (!library) return nullptr;

  const auto begin = reinterpret_cast<void* (*)()>(dlsym(library, "debuginfod_begin"));
  const auto end = reinterpret_cast<void (*)(void*)>(dlsym(library, "debuginfod_end"));
  const auto find = reinterpret_cast<int (*)(void*, const uint8_t*, int, char**)>(
      dlsym(library, "debuginfod_find_debuginfo"));
  const std::unique_ptr<void, void (*)(void*)> client(begin(), end);
  char* cached = nullptr;
  const int descriptor = client ? find(client.get(), build_id.data(), build_id.size(), &cached) : -1;
  if (descriptor < 0) return nullptr;
  close(descriptor);
  const std::unique_ptr<char, void (*)(void*)> path(cached, std::free);
  std::unique_ptr<ElfFile> file = open_with_build_id(path.get(), build_id);
  if (file) file->is_downloaded = true;
  return file;
}

std::unique_ptr<ElfFile> find_by_link(ElfFile& binary, const DebugSearch& search, Warnings& warnings) {
  GElf_Word checksum = 0;
  const char* const name = dwelf_elf_gnu_debuglink(binary.handle(), &checksum);
  if (!name) return nullptr;

  const fs::path home = real_folder(binary);
  std::vector<fs::path> folders = {home, home / ".debug"};
  for (const fs::path& root : debug_roots(search))
    folders.insert(folders.end(), {root, root / home.relative_path()});

  fs::path stale;
  for (const fs::path& folder : folders) {
    std::unique_ptr<ElfFile> file = ElfFile::try_open(folder / name);
    if (!file || fs::equivalent(file->path(), binary.path())) continue;
    const bool matches = binary.build_id().empty() ? libdeflate_crc32(0, file->contents().data(),
                                                                      file->contents().size()) == checksum
                                                   : std::ranges::equal(file->build_id(), binary.build_id());
    if (matches) return file;
    stale = file->path();
  }
  if (!stale.empty()) {
    warnings.add("its debug file belongs to another build, and is not used", stale.string(),
                 "Split the debug information from this build again.");
  }
  return nullptr;
}

}  // namespace

fs::path real_folder(const ElfFile& file) {
  std::error_code ignored;
  return fs::canonical(file.path(), ignored).parent_path();
}

const Section* debug_section(const ElfFile& file, std::string_view suffix) {
  const Section* section = file.section(std::string(".debug_").append(suffix));
  if (!section) section = file.section(std::string(".zdebug_").append(suffix));
  return section && !section->bytes.empty() ? section : nullptr;
}

std::unique_ptr<ElfFile> find_debug_file(ElfFile& binary, const DebugSearch& search, Warnings& warnings) {
  if (debug_section(binary, "info")) return nullptr;
  if (auto file = find_by_build_id(binary.build_id(), search)) return file;
  if (auto file = find_by_link(binary, search, warnings)) return file;
  return download(binary.build_id(), search);
}

std::unique_ptr<ElfFile> find_shared_debug_file(const ElfFile& referrer, const fs::path& name, Bytes build_id,
                                                const DebugSearch& search) {
  std::vector<fs::path> paths = {real_folder(referrer) / name, real_folder(referrer) / name.filename()};
  for (const fs::path& folder : search.folders) paths.push_back(folder / name.filename());
  for (const fs::path& path : paths) {
    if (auto file = open_with_build_id(path, build_id)) return file;
  }
  if (auto file = find_by_build_id(build_id, search)) return file;
  return download(build_id, search);
}

}  // namespace plumbline::hpcstruct
