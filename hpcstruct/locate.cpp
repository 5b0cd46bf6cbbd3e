#include "hpcstruct/locate.hpp"

#include <algorithm>

#include "hpcstruct/binary/elf_file.hpp"

namespace plumbline::hpcstruct {
namespace {

namespace fs = std::filesystem;

// A relative path is that of the vDSO's copy.
std::vector<fs::path> places_by_path(const std::string& path, const SearchPaths& search) {
  std::vector<fs::path> places = rewritten(path, search.rewrites);
  if (path.starts_with('/')) {
    places.emplace_back(path);
  } else {
    for (const fs::path& folder : search.measurements) places.push_back(folder / path);
  }
  return places;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

// A split debug file has the build id too, but none of the code.
bool is_the_binary(const fs::path& path, const structure::Identity& identity) {
  const std::unique_ptr<ElfFile> file = ElfFile::try_open(path);
  if (!file) return false;
  const std::span<const Claim> code = file->code().runs();
  if (!code.empty() && file->bytes_at(code.front().range.begin).empty()) return false;
  switch (identity.kind) {
    case measurement::IdentityKind::kUnknown: return true;
    case measurement::IdentityKind::kBuildId:
      return structure::Identity::of_build_id(file->build_id()) == identity;
    default: return !file->has_loaded_build_id() && file->identity() == identity;
  }
}

}  // namespace

Located locate_binary(const std::string& path, const structure::Identity& identity,
                      const SearchPaths& search) {
  const std::vector<fs::path> places = places_by_path(path, search);
  for (const fs::path& place : places) {
    if (is_the_binary(place, identity)) return {Located::Status::kFound, place};
  }
  if (!identity.is_known()) return {};

  std::vector<fs::path> folders = search.folders;
  for (const fs::path& folder : folders) {
    const fs::path place = folder / fs::path(path).filename();
    if (is_the_binary(place, identity)) return {Located::Status::kFound, place};
  }
  for (const fs::path& place : places) folders.push_back(place.parent_path());
  for (const fs::path& folder : folders) {
    for (const fs::path& file : files_in(folder)) {
      if (is_the_binary(file, identity)) return {Located::Status::kFound, file};
    }
  }
  const bool is_replaced =
      std::ranges::any_of(places, [](const fs::path& place) { return ElfFile::try_open(place) != nullptr; });
  return {is_replaced ? Located::Status::kRebuilt : Located::Status::kGone};
}

}  // namespace plumbline::hpcstruct
