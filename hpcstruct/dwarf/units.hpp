// One thread's view of the compilation units. Entries refer across them after LTO or dwz.
#pragma once

#include <set>
#include <unordered_map>

#include "hpcstruct/dwarf/split_object.hpp"
#include "hpcstruct/dwarf/unit.hpp"

namespace plumbline::hpcstruct {

using SourceDigests = std::set<std::pair<TextId, structure::Digest>>;  // A file may have several.

class Units {
 public:
  Units(const DebugInfo& info, TextPool& texts) : info_(info), texts_(texts) {}

  // Null if no unit describes the address.
  Unit* at(Address address);
  // By the offset of its entry, or of its skeleton's.
  Unit* at_offset(Dwarf_Off offset);
  Unit& of(Dwarf_CU* handle);

  // The line that two attributes of the entry, or of its origin, give.
  SourceLine source_line(Dwarf_Die& die, unsigned file_attribute, unsigned line_attribute);

  // Of the units that were read so far.
  void list_digests(SourceDigests& digests) const;
  const std::vector<std::string>& split_files() const { return split_files_; }

 private:
  Unit& add(Dwarf_Die root, Dwarf_Die with_lines, Address base = 0);
  Unit& add_split(Dwarf_Die skeleton, Dwarf_Die split);

  const DebugInfo& info_;
  TextPool& texts_;
  DwarfHandle dwarf_;
  std::vector<std::unique_ptr<SplitObject>> objects_;
  std::vector<std::string> split_files_;
  std::unordered_map<Dwarf_CU*, Unit> units_;
  std::unordered_map<Dwarf_CU*, Unit*> by_skeleton_;
};

}  // namespace plumbline::hpcstruct
