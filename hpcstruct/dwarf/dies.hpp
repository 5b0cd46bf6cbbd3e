// Small conveniences over libdw's debugging information entries.
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <string_view>
#include <vector>

#include "hpcstruct/binary/cursor.hpp"

namespace plumbline::hpcstruct {

// Entries nested deeper than this are not read.
inline constexpr size_t kDeepestEntry = 512;

// These two look at the entry's origin and specification too.
inline std::string_view text_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* const text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text ? text : "";
}

inline std::optional<uint64_t> number_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number) != 0) return std::nullopt;
  return number;
}

inline std::string_view linkage_name(Dwarf_Die& function) {
  const std::string_view name = text_attribute(function, DW_AT_linkage_name);
  return name.empty() ? text_attribute(function, DW_AT_MIPS_linkage_name) : name;
}

inline std::optional<Dwarf_Die> referenced_entry(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr(&die, name, &attribute), &target) == nullptr) return std::nullopt;
  return target;
}

// Claims the entry's addresses for `owner`, and returns whether it has any. Linkers move the ranges of
// discarded code to address 0, where they would cover live code, so a range must start in `code`.
// `unit_base` is the address that a unit's lists of ranges count from, where libdw does not know it.
inline bool claim_ranges(Dwarf_Die& die, const RangeMap& code, uint32_t owner, std::vector<Claim>& claims,
                         Address unit_base = 0) {
  const size_t before = claims.size();
  Dwarf_Addr base = 0;
  Range range;
  ptrdiff_t next = 0;
  while ((next = dwarf_ranges(&die, next, &base, &range.begin, &range.end)) > 0) {
    // libdw returns 1 for a range that is in no list.
    if (next != 1 && base == 0) range = {range.begin + unit_base, range.end + unit_base};
    if (range.begin > 1 && range.begin < range.end && code.find(range.begin))
      claims.push_back({range, owner});
  }
  if (next < 0) throw Malformed(dwarf_errmsg(-1));
  return claims.size() > before;
}

// Visits the entries below `root` in preorder. visit(entry, state) gets what it returned for the entry's
// parent, and returns nothing to leave out the entry's children. Throws Malformed.
void walk_entries(Dwarf_Die root, uint32_t root_state, auto visit) {
  struct Level {
    Dwarf_Die die;
    uint32_t state;
  };
  const auto found = [](int status) {
    if (status < 0) throw Malformed(dwarf_errmsg(-1));
    return status == 0;
  };
  std::vector<Level> path;
  if (Dwarf_Die child; found(dwarf_child(&root, &child))) path.push_back({child, root_state});
  while (!path.empty()) {
    const std::optional<uint32_t> state = visit(path.back().die, path.back().state);
    if (Dwarf_Die child;
        state && path.size() < kDeepestEntry && found(dwarf_child(&path.back().die, &child))) {
      path.push_back({child, *state});
      continue;
    }
    while (!path.empty() && !found(dwarf_siblingof(&path.back().die, &path.back().die))) path.pop_back();
  }
}

}  // namespace plumbline::hpcstruct
