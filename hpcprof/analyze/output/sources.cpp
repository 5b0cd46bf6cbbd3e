#include "hpcprof/analyze/output/sources.hpp"

#include <functional>

#include "libcommon/support/mapped_file.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

namespace fs = std::filesystem;
using Verdict = structure::SourceVersion::Verdict;

// As a relative path that cannot lead out of the folder that it is joined to.
fs::path confined(const fs::path& path) { return ("/" / path).lexically_normal().relative_path(); }

// Where the file that was compiled as `path` may be now, the likeliest place first.
std::vector<fs::path> places_for(const std::string& path, const Options& options) {
  std::vector<fs::path> places = rewritten(path, options.rewrites);
  places.emplace_back(path);
  std::erase_if(places, std::not_fn(structure::is_readable_source));
  // Only the longest tail that is found counts, since a tree can hold many files of one name.
  const size_t by_path = places.size();
  std::string tail = confined(path);
  for (size_t slash = 0; slash != std::string::npos && places.size() == by_path; tail.erase(0, slash + 1)) {
    for (const fs::path& folder : options.search_folders) {
      if (structure::is_readable_source(folder / tail)) places.push_back(folder / tail);
    }
    slash = tail.find('/');
  }
  return places;
}

// An old time proves little, since another version may have been restored with its own. So most sampled lines
// must also exist and hold code. Compilers get a few lines wrong.
bool has_code_on(const std::set<uint32_t>& lines, std::string_view text) {
  size_t with_code = 0;
  for (uint32_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
    with_code += lines.contains(number) && !line.empty() && !line.starts_with("//");
  }
  return 4 * with_code >= 3 * lines.size();
}

Verdict judge(const CompiledFile& compiled, std::string_view text, structure::FileTime modified) {
  bool is_certain = false;
  for (const structure::SourceVersion& version : compiled.versions) {
    if (const Verdict verdict = version.judge(text, modified); verdict != Verdict::kSame) return verdict;
    is_certain |= version.evidence == structure::SourceVersion::Evidence::kMd5;
  }
  return is_certain || has_code_on(compiled.lines, text) ? Verdict::kSame : Verdict::kDifferent;
}

}  // namespace

Sources copy_sources(const fs::path& database, const Options& options, Program& program) {
  Sources sources;
  if (options.no_source) return sources;
  for (const database::FileId id : program.sources.ids()) {
    database::Symbols::File& file = program.symbols.files[id];
    std::optional<Verdict> first;
    for (const fs::path& place : places_for(program.sources[id].path, options)) {
      const MappedFile found(place);
      const Verdict verdict = judge(program.sources[id], found.text(), structure::modification_time(place));
      if (!first) first = verdict;
      if (verdict != Verdict::kSame) continue;

      file = {"src" / confined(file.path), true};
      const fs::path copy = database / file.path;
      fs::create_directories(copy.parent_path());
      if (!fs::exists(copy)) write_file(copy, found.text());
      sources.copies.push_back({place, file.path});
      break;
    }
    if (first && !file.is_copied)
      (first == Verdict::kNewer ? sources.newer : sources.different).push_back(file.path);
  }
  return sources;
}

}  // namespace plumbline::analyze
