// The loop statements of the source files that a binary names.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "hpcstruct/binary/range_map.hpp"
#include "hpcstruct/binary/text_pool.hpp"
#include "hpcstruct/source/statements.hpp"

namespace plumbline::hpcstruct {

class SourceFile {
 public:
  SourceFile(Statements statements, const std::vector<LoopDirective>& directives);

  // The innermost loop that has the line.
  const LoopStatement* loop_at(uint32_t line) const { return find(by_line_, line); }
  // The same among the loops that OpenMP shares out.
  const LoopStatement* shared_loop_at(uint32_t line) const { return find(shared_by_line_, line); }
  // The loop whose OpenMP directive has the line.
  const LoopStatement* loop_directed_at(uint32_t line) const { return find(by_directive_, line); }
  bool has_choice_at(uint32_t line) const;

 private:
  const LoopStatement* find(const RangeMap& loops, uint32_t line) const;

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
  const SourceFile* find(TextId path, const std::optional<structure::Digest>& digest);

 private:
  std::optional<SourceFile> read(const std::filesystem::path& path,
                                 const structure::SourceVersion& version) const;

  const TextPool& texts_;
  structure::FileTime built_;
  std::map<std::pair<TextId, std::optional<structure::Digest>>, std::optional<SourceFile>> files_;
};

}  // namespace plumbline::hpcstruct
