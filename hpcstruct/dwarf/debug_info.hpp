// The part of a binary's DWARF that threads can share.
#pragma once

#include <elfutils/libdw.h>

#include <memory>
#include <mutex>
#include <vector>

#include "hpcstruct/binary/binary.hpp"
#include "hpcstruct/dwarf/line_table.hpp"

namespace plumbline::hpcstruct {

// libdw fills its caches without a lock, so each thread needs one of these.
struct DwarfHandle {
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> shared{nullptr, dwarf_end};  // Of the file that dwz made.
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> main{nullptr, dwarf_end};
};

class DebugInfo {
 public:
  explicit DebugInfo(Binary& binary);

  const Binary& binary() const { return binary_; }

  // The folder of the file that holds it.
  const std::filesystem::path& folder() const { return folder_; }
  const ElfFile* shared_file() const { return shared_file_.get(); }
  std::span<const Dwarf_Off> units() const { return units_; }

  // The offset of the entry of the unit that describes `address`, or 0.
  Dwarf_Off unit_at(Address address) const {
    const Claim* run = unit_map_.find(address);
    return run ? units_[run->owner] : 0;
  }

  // Only for a binary that has a unit.
  DwarfHandle open() const;
  // The header of a unit's line table. It is empty if the unit has none, or after a warning.
  LineTable line_table(Dwarf_Die unit, const DwarfHandle& handle) const;
  LineRows line_rows(const LineTable& table) const;

  void warn_of_damage(const std::string& detail) const;

 private:
  bool open_shared_file(Dwarf* dwarf);
  void index_units(const DwarfHandle& handle);

  const Binary& binary_;
  ElfFile& file_;
  const std::filesystem::path folder_;
  std::unique_ptr<ElfFile> shared_file_;
  LineSections sections_;
  LineSections shared_sections_;
  std::vector<Dwarf_Off> units_;
  RangeMap unit_map_;
  mutable std::mutex opening_;
};

}  // namespace plumbline::hpcstruct
