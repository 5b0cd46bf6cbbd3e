// Says which source the code of a function came from.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hpcstruct/dwarf/declarations.hpp"

namespace plumbline::hpcstruct {

// The function itself, or a call inlined into it.
struct Frame {
  uint32_t parent = 0;
  TextId name = TextId::kEmpty;
  SourceLine source;
  SourceLine call;
};

struct LineRun {
  Range range;
  SourceLine source;
};

struct FunctionSource {
  Unit* unit = nullptr;
  std::optional<Dwarf_Die> entry;  // DWARF may give lines without one.
  std::optional<Declaration> declaration;
  Host openmp_host;
  std::vector<Frame> frames = {{}};                        // In preorder. The first stands for the function.
  RangeMap frame_map;                                      // Of the inlined calls.
  std::vector<LineRun> lines;                              // Sorted and disjoint.
  std::vector<std::pair<Address, SourceLine>> statements;  // Sorted.

  uint32_t frame_at(Address address) const;
  // The last statement to start in `range`. gcc marks even those that left no instruction.
  SourceLine last_statement_in(Range range) const;
  SourceLine line_at(Address address) const;
  uint32_t common_frame(uint32_t a, uint32_t b) const;
};

// For use by one thread. It is quickest when the functions of a unit come one after another.
class SourceReader {
 public:
  SourceReader(const DebugInfo& info, TextPool& texts)
      : info_(info), units_(info, texts), declarations_(units_, texts) {}

  FunctionSource read(Address entry, std::span<const Range> parts);
  Units& units() { return units_; }

 private:
  void read_lines(Range part, FunctionSource& source);
  void read_frames(Dwarf_Die function, FunctionSource& source);
  SourceLine first_line(Address entry);

  const DebugInfo& info_;
  Units units_;
  Declarations declarations_;
  Unit* unit_ = nullptr;
  LineRows rows_;  // Of `unit_`.
};

}  // namespace plumbline::hpcstruct
