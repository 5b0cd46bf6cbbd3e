#include "hpcprof/analyze/unify/structures.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdlib>
#include <set>

#include "hpcstruct/locate.hpp"
#include "hpcstruct/recover.hpp"
#include "libcommon/structure/file.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

namespace fs = std::filesystem;
using hpcstruct::Located;

class StructureFinder {
 public:
  StructureFinder(const Catalog& catalog, const Input& input, const Options& options, bool may_warn)
      : search_{input.folders, options.rewrites, options.search_folders},
        measured_(structure::modification_time(input.files.back().path)),
        keeps_code_(!options.no_source) {
    for (const fs::path& file : options.structure_files) {
      const structure::Identity identity = structure::read_identity(file);
      named_.emplace(identity.bytes, file);
      const auto matches = [&](const auto& entry) { return entry.second.identity == identity; };
      if (may_warn && std::ranges::none_of(catalog.modules, matches)) {
        warn(file.string() +
             " is not used: it describes no binary that was sampled, or another build of one.");
      }
    }
    for (const fs::path& folder : input.folders) add_folder(folder / structure::kStoredFolder);
    for (const std::string& file : input.other_files) add_file(file);
    add_folder(".");
  }

  void find(const Catalog::ModuleEntry& module, std::span<const FrameCost> frames, unsigned threads,
            ModuleStructure& result) const {
    const Located located = locate(module);
    const std::string binary = keeps_code_ && located.status == Located::Status::kFound ? located.path : "";
    if (read_stored(module.identity, result.structure)) {
      result.binary = binary;
      date_sources(located.path, result.structure);
      if (!binary.empty()) result.structure.inputs.push_back(binary);
      return;
    }
    if (located.status != Located::Status::kFound) {
      result.problem = module.name() + explain(module, located.status);
      return;
    }
    std::vector<structure::Address> addresses;
    for (const FrameCost& cost : frames) addresses.push_back(cost.frame.value);
    try {
      result.structure = hpcstruct::recover_sampled(
          located.path, addresses,
          {.threads = threads, .debug_folders = search_.folders, .measured = measured_});
      result.binary = binary;
    } catch (const Error& error) {
      const std::string_view text = error.what();
      result.problem = to_utf8(text.substr(0, text.find('\n'))) + " Its frames are shown as addresses.";
    }
  }

 private:
  Located locate(const Catalog::ModuleEntry& module) const {
    Located located;
    for (const std::string& path : module.paths) {
      const Located candidate = hpcstruct::locate_binary(path, module.identity, search_);
      if (candidate.status != Located::Status::kGone) located = candidate;
      if (located.status == Located::Status::kFound) break;
    }
    return located;
  }

  // A source that was written after the run is not the one that was compiled. A file of version 1 lists no
  // sources, so they get its own time, or the binary's if that is earlier.
  void date_sources(const fs::path& binary, structure::Structure& stored) const {
    if (stored.sources.empty()) {
      const structure::FileTime built =
          std::min(structure::modification_time(stored.inputs.front()), structure::modification_time(binary));
      std::set<structure::TextId> files;
      for (const structure::Scope& scope : stored.scopes) files.insert({scope.source.file, scope.call.file});
      for (const structure::Span& span : stored.spans) files.insert(span.source.file);
      for (const structure::TextId file : files)
        stored.sources.push_back({.file = file, .version = {.time = built}});
    }
    for (structure::CompiledSource& source : stored.sources) source.version.limit_to(measured_);
  }

  static const char* explain(const Catalog::ModuleEntry& module, Located::Status status) {
    if (module.is_vdso)
      return " has lost its copy in the measurement folder, so its frames are shown as addresses.";
    return status == Located::Status::kRebuilt
               ? " was rebuilt after it was measured, so its frames are shown as addresses. Pass the old "
                 "binary's structure with -S, or run `prof-struct MEASUREMENTS` before rebuilding."
               : " is gone, so its frames are shown as addresses. Say where it is now with -I or -R, or pass "
                 "its structure with -S.";
  }

  void add_folder(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) add_file(entry.path());
  }

  void add_file(const std::string& file) {
    if (!boost::iends_with(file, structure::kSuffix)) return;
    try {
      found_.emplace(structure::read_identity(file).bytes, file);
    } catch (const Error&) {
      // Nobody named this file, so it is no error.
    }
  }

  bool read_stored(const structure::Identity& identity, structure::Structure& result) const {
    if (!identity.is_known()) return false;
    if (const auto file = named_.find(identity.bytes); file != named_.end()) {
      result = structure::read_structure(file->second);
      return true;
    }
    for (auto [file, end] = found_.equal_range(identity.bytes); file != end; ++file) {
      try {
        result = structure::read_structure(file->second);
        return true;
      } catch (const Error& error) {
        warn(error.what());
      }
    }
    return false;
  }

  hpcstruct::SearchPaths search_;
  structure::FileTime measured_;
  bool keeps_code_;
  std::map<std::string, fs::path> named_;  // By the bytes of their identity.
  std::multimap<std::string, fs::path> found_;
};

std::vector<ModuleStructure> divide(std::span<const FrameCost> frames, unsigned workers) {
  // Each part opens the binary anew, and only one may ask a debuginfod server for it.
  constexpr size_t kFewestFrames = 4096;
  const char* const servers = std::getenv("DEBUGINFOD_URLS");
  const size_t most_parts = servers && *servers ? 1 : workers;
  const auto group = [](const FrameCost& cost) { return cost.frame.kind_and_module; };
  std::vector<ModuleStructure> parts;
  for (size_t first = 0, count = 0; first < frames.size(); first += count) {
    count = std::ranges::upper_bound(frames, group(frames[first]), {}, group) - frames.begin() - first;
    if (frames[first].frame.kind() != FrameKey::Kind::kCode) continue;
    const size_t cuts = std::clamp<size_t>(count / kFewestFrames, 1, most_parts);
    for (size_t i = 0; i < cuts; ++i)
      parts.push_back({{first + count * i / cuts, first + count * (i + 1) / cuts}});
  }
  return parts;
}

}  // namespace

std::vector<ModuleStructure> find_structures(std::span<const FrameCost> frames, const Catalog& catalog,
                                             const Input& input, const Options& options, Workers& workers) {
  const StructureFinder finder(catalog, input, options, workers.is_root());
  std::vector<ModuleStructure> parts = divide(frames, workers.count());
  std::vector<uint64_t> sizes(parts.size());
  std::ranges::transform(parts, sizes.begin(), &Share::size, &ModuleStructure::frames);
  const Share share = workers.share(sizes);
  parts = {parts.begin() + share.first, parts.begin() + share.last};

  // The largest go first, each with its share of the threads.
  std::vector<ModuleStructure*> queue;
  size_t total = 0;
  for (ModuleStructure& part : parts) {
    queue.push_back(&part);
    total += part.frames.size();
  }
  std::ranges::sort(queue, std::greater(), [](const ModuleStructure* part) { return part->frames.size(); });
  workers.for_each({}, queue.size(), [&](size_t i, unsigned) {
    const std::span own = frames.subspan(queue[i]->frames.first, queue[i]->frames.size());
    const auto threads = static_cast<unsigned>((workers.threads() * own.size() + total - 1) / total);
    finder.find(catalog.modules.at(own.front().frame.module()), own, threads, *queue[i]);
  });
  workers.gather(parts);
  return parts;
}

}  // namespace plumbline::analyze
