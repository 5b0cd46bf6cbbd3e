#include "hpcprof/analyze/output/destination.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "libcommon/support/command.hpp"

namespace plumbline::analyze {
namespace {

namespace fs = std::filesystem;

constexpr char kDefaultName[] = "database";

bool is_free(const fs::path& path) {
  std::error_code error;
  return !fs::exists(fs::symlink_status(path, error)) ||
         (fs::is_directory(path, error) && fs::is_empty(path, error));
}

bool is_database(const fs::path& folder) {
  const auto is_there = [&](const database::v4::FileKind& kind) {
    const std::string expected = std::string(database::v4::kMagic).append(kind.tag);
    std::string start(expected.size(), '\0');
    std::ifstream(folder / kind.name).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == expected;
  };
  return is_there(database::v4::kMetaFile) && is_there(database::v4::kProfileFile);
}

bool holds(const fs::path& folder, const fs::path& other) {
  const fs::path outer = fs::canonical(folder);
  const fs::path inner = fs::weakly_canonical(fs::absolute(other));
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

}  // namespace

Readers find_readers(const Input& input, const fs::path& draft) {
  Audience audience(draft.parent_path().parent_path());
  audience.narrow(input.readers);
  for (const std::string& link : input.links) audience.narrow(link);
  // Nobody finds the files in a folder that they cannot list.
  for (const fs::path& folder : input.folders) audience.narrow(folder);
  return audience.readers();
}

Destination::Destination(const Options& options)
    : options_(options), target_(options.output.value_or(kDefaultName)) {
  std::error_code error;
  while (!target_.has_filename() && target_.has_relative_path()) target_ = target_.parent_path();
  if (options.output || options.force) {
    // Through a link, the database goes where that leads.
    if (fs::is_symlink(target_, error) || target_.filename() == "." || target_.filename() == "..") {
      target_ = fs::weakly_canonical(target_);
    }
    check_replaceable();
  }

  try {
    fs::create_directories(fs::absolute(target_).parent_path());
    draft_.emplace(target_, "analyze");
  } catch (const std::system_error& cause) {
    throw Error(target_.string() + " cannot be made: " + cause.code().message() + ".",
                "Name a folder that you can write with -o.");
  }
  if (options.force || is_free(target_)) make_folder_like(draft(), target_);
}

void Destination::check_replaceable() const {
  if (is_free(target_)) return;
  if (!is_database(target_)) {
    throw Error(target_.string() + " exists and is not a database, so it is left alone.",
                "Name another folder with -o.");
  }
  if (!options_.force) {
    throw Error(target_.string() + " already holds a database.",
                "Pass --force to replace it, or name another folder with -o.");
  }
  const auto is_inside = [&](const fs::path& path) { return holds(target_, path); };
  if (is_inside(".") || std::ranges::any_of(options_.measurements, is_inside)) {
    throw Error(target_.string() + " holds the measurements or the current folder, so it is not replaced.",
                "Name another folder with -o.");
  }
}

void Destination::protect(const fs::path& place, const Provenance& provenance, std::string_view page) const
    try {
  Audience audience(place.parent_path());
  audience.narrow(provenance.of_measurements);
  for (const fs::path& binary : provenance.binaries) audience.narrow(binary);
  draft_->protect(audience, place);

  for (const auto& [original, copy] : provenance.sources) {
    Audience of_source(place.parent_path());
    of_source.narrow(original);
    of_source.limit(draft() / copy);
    of_source.limit(draft() / page);
  }
} catch (const std::system_error& error) {
  throw Error(place.string() + " cannot be made as private as its inputs: " + error.code().message() + ".",
              "Name a folder on a file system that has permissions with -o.");
}

fs::path Destination::commit(const Provenance& provenance, std::string_view page) {
  const auto deferred = GuardedDraft::defer_signals();
  if (options_.output || options_.force) {
    check_replaceable();
    protect(target_, provenance, page);
    is_free(target_) ? fs::rename(draft(), target_) : draft_->exchange();
    return target_;
  }
  for (int number = 1;; ++number) {
    fs::path name = number == 1 ? target_ : fs::path(target_.string() + "-" + std::to_string(number));
    if (!is_free(name) || fs::is_symlink(name)) continue;
    protect(name, provenance, page);
    // Renaming replaces nothing but an empty folder.
    if (std::rename(draft().c_str(), name.c_str()) == 0) {
      if (number > 1)
        warn(target_.string() + " exists, so this database is " + name.string() +
             "; --force would have replaced it.");
      return name;
    }
    if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR) {
      throw Error(name.string() + " cannot be made: " + std::strerror(errno) + ".",
                  "Name another folder with -o.");
    }
  }
}

}  // namespace plumbline::analyze
