#include "hpcstruct/dwarf/unit.hpp"

#include <algorithm>
#include <utility>

#include "hpcstruct/dwarf/dies.hpp"

namespace plumbline::hpcstruct {
namespace {

Address start_of_claim(const Claim& claim) { return claim.range.begin; }

}  // namespace

Unit::Unit(const DebugInfo& info, Dwarf_Die root, LineTable lines, Address base, TextPool& texts)
    : info_(info),
      root_(root),
      lines_(std::move(lines)),
      base_(base),
      texts_(texts),
      language_(dwarf_srclang(&root)),
      compiler_(is_assembly() ? TextId::kEmpty : texts.add(text_attribute(root, DW_AT_producer))),
      described_(text_attribute(root, DW_AT_producer)),
      files_(lines_.file_count()) {}

bool Unit::is_fortran() const {
  constexpr int kFortran18 = 0x2D;
  return language_ == DW_LANG_Fortran77 || language_ == DW_LANG_Fortran90 || language_ == DW_LANG_Fortran95 ||
         language_ == DW_LANG_Fortran03 || language_ == DW_LANG_Fortran08 || language_ == kFortran18;
}

// clang lists no flags unless it is asked to. But it describes a function's calls only if it optimises.
bool Unit::is_unoptimised(Dwarf_Die function) const {
  if (described_.lists_flags) return described_.level == 0;
  Dwarf_Half version = 0;
  dwarf_cu_info(root_.cu, &version, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  return described_.family == structure::Compiler::Family::kClang && version >= 5 &&
         dwarf_hasattr(&function, DW_AT_frame_base) && !dwarf_hasattr(&function, DW_AT_call_all_calls);
}

TextId Unit::file(uint64_t number) {
  if (number >= files_.size()) return TextId::kEmpty;
  std::optional<TextId>& file = files_[number];
  if (file) return *file;
  const TextId path = texts_.add(lines_.path(number));
  if (const std::optional<structure::Digest> digest = lines_.md5(number)) digests_.emplace(path, *digest);
  return file.emplace(path);
}

std::optional<structure::Digest> Unit::digest_of(TextId file) const {
  const auto found = digests_.find(file);
  return found != digests_.end() ? std::optional(found->second) : std::nullopt;
}

std::span<const Unit::Member> Unit::members() {
  if (!std::exchange(has_read_members_, true)) read_members();
  return members_;
}

// Functions can be anywhere: a lambda's lies in a class in a block of another function.
void Unit::read_members() {
  const auto visit = [&](Dwarf_Die& die, uint32_t parent) -> std::optional<uint32_t> {
    switch (dwarf_tag(&die)) {
      case DW_TAG_lexical_block: return parent;
      case DW_TAG_subprogram:
        members_.push_back({die, parent});
        if (dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges)) {
          claim_ranges(die, info_.binary().file.code(), members_.size() - 1, claims_, base_);
        } else if (!dwarf_hasattr(&die, DW_AT_declaration) && !dwarf_hasattr(&die, DW_AT_inline)) {
          without_code_.push_back(die);
        }
        return members_.size() - 1;
      case DW_TAG_namespace:
      case DW_TAG_module:
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
      case DW_TAG_union_type: members_.push_back({die, parent}); return members_.size() - 1;
      default: return std::nullopt;
    }
  };
  try {
    walk_entries(root_, kTop, visit);
  } catch (const Malformed& cause) {
    info_.warn_of_damage(cause.what());
  }
  std::ranges::stable_sort(claims_, {}, start_of_claim);
  functions_ = RangeMap(claims_);
}

std::optional<Dwarf_Die> Unit::parent_of(const Dwarf_Die& member) {
  const auto found =
      std::ranges::lower_bound(members(), member.addr, {}, [](const Member& m) { return m.die.addr; });
  if (found == members().end() || found->die.addr != member.addr || found->parent == kTop)
    return std::nullopt;
  return members_[found->parent].die;
}

std::optional<Dwarf_Die> Unit::function_at(Address address, uint32_t line) {
  const std::span<const Member> all = members();
  const Claim* run = functions_.find(address);
  if (!run) return std::nullopt;
  const std::span folded(std::ranges::lower_bound(claims_, address, {}, start_of_claim),
                         std::ranges::upper_bound(claims_, address, {}, start_of_claim));
  if (folded.size() < 2) return all[run->owner].die;
  const auto lines_before = [&](const Claim& claim) {  // It wraps round if that starts later.
    return line - number_attribute(members_[claim.owner].die, DW_AT_decl_line).value_or(0);
  };
  return all[std::ranges::min(folded, {}, lines_before).owner].die;
}

std::span<const Dwarf_Die> Unit::functions_without_code() {
  members();
  return without_code_;
}

}  // namespace plumbline::hpcstruct
