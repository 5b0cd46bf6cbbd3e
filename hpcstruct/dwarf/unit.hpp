// What one compilation unit says, read as it is asked for.
#pragma once

#include <dwarf.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "hpcstruct/binary/text_pool.hpp"
#include "hpcstruct/dwarf/debug_info.hpp"
#include "libcommon/structure/compiler.hpp"

namespace plumbline::hpcstruct {

// The MD5 digests that a unit gives for its source files.
using FileDigests = std::map<TextId, structure::Digest>;

class Unit {
 public:
  // An entry that can be part of a qualified name: a namespace, module, class or function.
  struct Member {
    Dwarf_Die die;
    uint32_t parent;  // A member, or kTop.
  };
  static constexpr uint32_t kTop = UINT32_MAX;

  // With split DWARF, `root` is in the .dwo file and `lines` comes from its skeleton. `base` is
  // as for claim_ranges().
  Unit(const DebugInfo& info, Dwarf_Die root, LineTable lines, Address base, TextPool& texts);

  bool is_fortran() const;
  bool is_assembly() const { return language_ == DW_LANG_Mips_Assembler; }  // For any machine.
  TextId compiler() const { return compiler_; }
  // Whether one of its functions is known to have been compiled without optimisation.
  bool is_unoptimised(Dwarf_Die function) const;
  const LineTable& line_table() const { return lines_; }
  TextId file(uint64_t number);
  const FileDigests& digests() const { return digests_; }  // Of the files that were asked for.
  std::optional<structure::Digest> digest_of(TextId file) const;
  Address base() const { return base_; }

  std::span<const Member> members();  // In the order of their entries.
  std::optional<Dwarf_Die> parent_of(const Dwarf_Die& member);
  // Of folded functions that all claim the address, the one that has `line`.
  std::optional<Dwarf_Die> function_at(Address address, uint32_t line = 0);
  // Those that are defined, and have neither code nor inlined copies.
  std::span<const Dwarf_Die> functions_without_code();

 private:
  void read_members();

  const DebugInfo& info_;
  Dwarf_Die root_;
  LineTable lines_;
  Address base_;
  TextPool& texts_;
  int language_;
  TextId compiler_;
  structure::Compiler described_;
  std::vector<std::optional<TextId>> files_;
  FileDigests digests_;
  bool has_read_members_ = false;
  std::vector<Member> members_;
  RangeMap functions_;
  std::vector<Claim> claims_;  // Those that made `functions_`, sorted by their start.
  std::vector<Dwarf_Die> without_code_;
};

}  // namespace plumbline::hpcstruct
