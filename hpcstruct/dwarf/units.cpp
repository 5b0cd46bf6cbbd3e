#include "hpcstruct/dwarf/units.hpp"

#include "hpcstruct/dwarf/dies.hpp"

namespace plumbline::hpcstruct {

Unit* Units::at(Address address) {
  const Dwarf_Off offset = info_.unit_at(address);
  return offset != 0 ? at_offset(offset) : nullptr;
}

Unit* Units::at_offset(Dwarf_Off offset) {
  if (!dwarf_.main) dwarf_ = info_.open();
  Dwarf_Die root;
  if (dwarf_offdie(dwarf_.main.get(), offset, &root) == nullptr) return nullptr;

  uint8_t type = 0;
  Dwarf_Die split{};
  if (dwarf_cu_info(root.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr) != 0) return nullptr;
  if (type != DW_UT_skeleton) return &of(root.cu);
  Unit*& unit = by_skeleton_[root.cu];
  if (!unit) unit = &add_split(root, split);
  return unit;
}

// `split` is what libdw found, if anything.
Unit& Units::add_split(Dwarf_Die skeleton, Dwarf_Die split) {
  namespace fs = std::filesystem;
  const std::string_view name = text_attribute(
      skeleton, dwarf_hasattr(&skeleton, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
  // Where libdw looks.
  const fs::path home = info_.folder();
  for (const fs::path& path : {home / text_attribute(skeleton, DW_AT_comp_dir) / name, home / name}) {
    if (std::error_code ignored; !is_regular_file(path, ignored)) continue;
    split_files_.push_back(path);
    if (split.addr) continue;
    if (std::unique_ptr<SplitObject> found = SplitObject::open(path, skeleton)) {
      const SplitObject& object = *objects_.emplace_back(std::move(found));
      return add(object.root(), skeleton, object.base());
    }
  }
  if (split.addr) return add(split, skeleton);

  info_.binary().warnings.add(
      "a file of split debug information is missing or from another build, so inlined calls are missing",
      std::string(name),
      "Keep the .dwo files where they were compiled, or the object files after -gsplit-dwarf=single. Before "
      "0.191, elfutils cannot read a .dwp package.");
  return of(skeleton.cu);
}

Unit& Units::of(Dwarf_CU* handle) {
  Dwarf_Die root;
  dwarf_cu_die(handle, &root, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  return add(root, root);
}

Unit& Units::add(Dwarf_Die root, Dwarf_Die with_lines, Address base) {
  if (const auto found = units_.find(root.cu); found != units_.end()) return found->second;
  return units_.try_emplace(root.cu, info_, root, info_.line_table(with_lines, dwarf_), base, texts_)
      .first->second;
}

SourceLine Units::source_line(Dwarf_Die& die, unsigned file_attribute, unsigned line_attribute) {
  SourceLine source{.line = static_cast<uint32_t>(number_attribute(die, line_attribute).value_or(0))};
  Dwarf_Attribute file;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&die, file_attribute, &file), &number) == 0) {
    source.file = of(file.cu).file(number);
  }
  return source;
}

void Units::list_digests(SourceDigests& digests) const {
  for (const auto& [handle, unit] : units_) digests.insert(unit.digests().begin(), unit.digests().end());
}

}  // namespace plumbline::hpcstruct
