#include <iostream>
#include <map>
#include <mutex>
#include <set>

#include "hpcstruct/command/commands.hpp"
#include "libcommon/measurement/listing.hpp"
#include "libcommon/measurement/reader.hpp"
#include "libcommon/structure/file.hpp"
#include "libcommon/support/audience.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/parallel.hpp"
#include "libcommon/support/progress.hpp"

namespace plumbline::hpcstruct {
namespace {

namespace fs = std::filesystem;
using structure::Identity;

// The paths under which each binary was measured.
using SampledBinaries = std::map<Identity, std::set<std::string>>;

std::vector<measurement::NamedModule> sampled_modules(const fs::path& file) {
  measurement::Reader reader(file);
  std::set<measurement::ModuleId> ids;
  measurement::ThreadData thread;
  for (size_t index = 0; index < reader.thread_count(); ++index) {
    reader.read_thread(index, thread);
    for (const measurement::Node& node : thread.nodes) {
      if (node.kind == measurement::NodeKind::kCode) ids.insert(node.module);
    }
  }
  std::vector<measurement::NamedModule> modules;
  for (const auto& [id, module] : reader.process().modules) {
    if (ids.contains(id)) modules.push_back(module);
  }
  return modules;
}

SampledBinaries find_sampled_binaries(const fs::path& folder, const std::vector<fs::path>& files,
                                      unsigned threads) {
  SampledBinaries binaries;
  size_t readable = 0;
  std::mutex mutex;
  Progress progress("Reading measurements", files.size());
  parallel_for(files.size(), threads, [&](size_t index, unsigned) {
    progress.advance();
    if (!measurement::read_header(OpenFile(files[index]))) {
      if (measurement::has_sampler_name(files[index]))
        warn(files[index].string() + " is damaged, and is left out.");
      return;
    }
    const std::vector<measurement::NamedModule> modules = sampled_modules(files[index]);
    const std::lock_guard lock(mutex);
    ++readable;
    for (const measurement::NamedModule& module : modules)
      binaries[Identity::of_module(module)].insert(module.path);
  });
  if (readable == 0) {
    throw Error(folder.string() + " holds no measurements.",
                "Name the folder that prof-run wrote, or a binary.");
  }
  return binaries;
}

bool is_stored(const fs::path& file, const Identity& identity) {
  try {
    return structure::read_structure(file).identity == identity;
  } catch (const Error&) {
    return false;
  }
}

// Returns whether the binary's structure is in `file` now.
bool store_binary(const Identity& identity, const std::set<std::string>& paths, const fs::path& file,
                  const SearchPaths& search, const RecoveryOptions& options) {
  if (is_stored(file, identity)) return true;
  Located located;
  for (const std::string& path : paths) {
    located = locate_binary(path, identity, search);
    if (located.status != Located::Status::kFound) continue;
    structure::write_structure(recover_all(located.path, options), file);
    return true;
  }
  const char* fate =
      located.status == Located::Status::kRebuilt ? " was rebuilt after it was measured" : " is gone";
  warn(*paths.rbegin() + fate +
       ", so its structure is not stored.\n  If you have the measured binary, name its folder with -I.");
  return false;
}

// The names in it tell which binaries were sampled, so it is as private as the measurements.
fs::path make_stored_folder(const fs::path& measurements, const std::vector<fs::path>& files) {
  fs::path folder = measurements / structure::kStoredFolder;
  try {
    if (!fs::create_directory(folder)) return folder;
    Audience audience(measurements);
    for (const fs::path& file : files) audience.narrow(file);
    audience.limit(folder);
  } catch (const std::system_error& error) {
    throw Error(folder.string() + " cannot be made: " + error.code().message() + ".",
                "Run prof-struct on each binary instead, and pass the files to prof-analyze with -S.");
  }
  return folder;
}

}  // namespace

void store_structures(const fs::path& measurements, SearchPaths search, RecoveryOptions options) {
  const std::vector<std::string> names = measurement::list_files(measurements).files;
  const std::vector<fs::path> files(names.begin(), names.end());
  const SampledBinaries binaries = find_sampled_binaries(measurements, files, options.threads);
  std::set<fs::path> folders;
  for (const fs::path& file : files) folders.insert(file.parent_path());
  search.measurements.assign(folders.begin(), folders.end());

  // The folder may hold several runs, of several builds.
  options.measured =
      structure::modification_time(*std::ranges::max_element(files, {}, structure::modification_time));

  const fs::path folder = make_stored_folder(measurements, files);
  size_t stored = 0;
  for (const auto& [identity, paths] : binaries) {
    if (!identity.is_known()) {
      for (const std::string& path : paths)
        warn(path + " could not be identified when it was measured, so its structure is not stored.");
      continue;
    }
    const std::string name = fs::path(*paths.begin()).filename().string().substr(0, 128);
    stored += store_binary(identity, paths, folder / (name + "-" + identity.hex() + structure::kSuffix),
                           search, options);
  }
  std::cout << folder.string() << " has the structure of " << stored << " of " << binaries.size()
            << " sampled binaries.\n";
}

}  // namespace plumbline::hpcstruct
