#include "hpcprof/analyze/output/sources.hpp"

#include <boost/algorithm/string/join.hpp>
#include <functional>

#include "libcommon/support/mapped_file.hpp"
#include "libcommon/support/open_file.hpp"
#include "libcommon/support/rewrites.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

namespace fs = std::filesystem;
using Verdict = structure::SourceVersion::Verdict;

// Below `/`, and with no way out.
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

// An old time proves little: another version may have been put back with its own. But code cannot have come
// from past the end of a file, from a blank line or from a comment. A few strays are the compiler's.
bool has_code_on(const std::set<uint32_t>& lines, std::string_view text) {
  size_t with_code = 0;
  for (uint32_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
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

// Nothing if no file was found. Otherwise it was copied if it is the same.
std::optional<Verdict> copy_source(const fs::path& database, const Options& options, size_t index,
                                   Program& program) {
  const CompiledFile& compiled = program.sources[index];
  std::optional<Verdict> first;
  for (const fs::path& place : places_for(compiled.path, options)) {
    const MappedFile found(place);
    const Verdict verdict = judge(compiled, found.text(), structure::modification_time(place));
    if (!first) first = verdict;
    if (verdict != Verdict::kSame) continue;

    database::SourceFile& file = program.symbols.files[index];
    file = {"src" / confined(file.path), true};
    const fs::path copy = database / file.path;
    fs::create_directories(copy.parent_path());
    if (!fs::exists(copy)) write_file(copy, found.text());
    program.provenance.sources.push_back({place, file.path});
    return verdict;
  }
  return first;
}

std::string listed(std::vector<std::string> items) {
  constexpr size_t kMostNamed = 10;
  if (items.size() <= kMostNamed) return boost::join(items, ", ");
  const size_t others = items.size() - kMostNamed;
  items.resize(kMostNamed);
  return boost::join(items, ", ") + " and " + count_text(others) + " more";
}

}  // namespace

std::vector<database::Note> copy_sources(const fs::path& database, const Options& options, Program& program) {
  std::vector<std::string> different;
  std::vector<std::string> newer;
  for (size_t i = 0; i < program.sources.size() && !options.no_source; ++i) {
    const std::optional<Verdict> verdict = copy_source(database, options, i, program);
    if (verdict == Verdict::kDifferent) different.push_back(program.symbols.files[i].path);
    if (verdict == Verdict::kNewer) newer.push_back(program.symbols.files[i].path);
  }
  std::vector<std::string> folded;
  std::ranges::transform(program.folded, std::back_inserter(folded),
                         [](const std::string& name) { return to_utf8(short_name(name)); });

  std::vector<database::Note> notes;
  const auto note = [&](database::Note::Kind kind, const std::vector<std::string>& items, const char* before,
                        const char* after) {
    if (!items.empty()) notes.push_back({kind, before + listed(items) + after});
  };
  note(database::Note::Kind::kBinary, different,
       "Source that has changed since it was compiled is left out: ",
       ". Its line numbers are those of the build. If you have that version, say where with -R.");
  note(database::Note::Kind::kBinary, newer,
       "Source that is newer than the binary may have been edited, and is left out: ",
       ". Its line numbers are those of the build. If it is only a copy, make that with `cp -a`, or run "
       "`prof-struct MEASUREMENTS` where it was built.");
  note(database::Note::Kind::kMeasurement, folded,
       "Functions with identical code were folded into one by the compiler or linker: ",
       ". The cost may be that of any of them, though the lines are those of the first. To tell them apart, "
       "build with -fno-ipa-icf and link without --icf.");
  return notes;
}

}  // namespace plumbline::analyze
