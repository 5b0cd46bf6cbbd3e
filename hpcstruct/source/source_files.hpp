// The loop statements of the source files that a binary names.
#pragma once

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "hpcstruct/binary/range_map.hpp"
#include "hpcstruct/binary/text_pool.hpp"
#include "hpcstruct/source/statements.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/mapped_file.hpp"

namespace plumbline::hpcstruct {

using structure::SourceVersion;

class SourceFile {
 public:
  SourceFile(Statements statements, const std::vector<LoopDirective>& directives)
      : statements_(std::move(statements)) {
    std::vector<Claim> claims, shared, directed;
    auto next = directives.begin();
    for (const LoopStatement& loop : statements_.loops) {
      const auto index = static_cast<uint32_t>(claims.size());
      claims.push_back({{loop.first_line, loop.last_line + Address{1}}, index});
      const LoopDirective* directive = nullptr;
      for (; next != directives.end() && next->line < loop.first_line; ++next) directive = &*next;
      if (!directive) continue;
      directed.push_back({{directive->line, loop.first_line}, index});
      if (directive->shares) shared.push_back(claims.back());
    }
    by_directive_ = RangeMap(std::move(directed));
    by_line_ = RangeMap(std::move(claims));
    shared_by_line_ = RangeMap(std::move(shared));
  }

  // The innermost loop that has the line.
  const LoopStatement* loop_at(uint32_t line) const { return find(by_line_, line); }
  // The same among the loops that OpenMP shares out.
  const LoopStatement* shared_loop_at(uint32_t line) const { return find(shared_by_line_, line); }
  // The loop whose OpenMP directive has the line.
  const LoopStatement* loop_directed_at(uint32_t line) const { return find(by_directive_, line); }

  bool has_choice_at(uint32_t line) const { return std::ranges::binary_search(statements_.choices, line); }

 private:
  const LoopStatement* find(const RangeMap& loops, uint32_t line) const {
    const Claim* run = loops.find(line);
    return run ? &statements_.loops[run->owner] : nullptr;
  }

  Statements statements_;
  RangeMap by_line_;
  RangeMap shared_by_line_;
  RangeMap by_directive_;
};

// For use by one thread.
class SourceFiles {
 public:
  // `built` is a time at which the binary already existed.
  SourceFiles(structure::FileTime built, const TextPool& texts) : texts_(texts), built_(built) {}

  // Null if the file cannot be read, or may not be the one that was compiled. `digest` is the compiler's.
  const SourceFile* find(TextId path, const std::optional<structure::Digest>& digest) {
    const auto [found, is_new] = files_.try_emplace({path, digest});
    if (is_new) {
      found->second =
          read(texts_[path], digest ? SourceVersion::of_md5(*digest) : SourceVersion{.time = built_});
    }
    return found->second ? &*found->second : nullptr;
  }

 private:
  std::optional<SourceFile> read(const std::filesystem::path& path, const SourceVersion& version) const {
    if (!path.is_absolute() || !structure::is_readable_source(path)) return std::nullopt;
    try {
      const MappedFile file(path);
      if (version.judge(file.text(), structure::modification_time(path)) != SourceVersion::Verdict::kSame)
        return std::nullopt;
      const bool is_fortran = boost::istarts_with(path.extension().native(), ".f");
      return SourceFile(is_fortran ? scan_fortran(file.text()) : scan_c(file.text()),
                        loop_directives(file.text()));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  const TextPool& texts_;
  structure::FileTime built_;
  std::map<std::pair<TextId, std::optional<structure::Digest>>, std::optional<SourceFile>> files_;
};

}  // namespace plumbline::hpcstruct
