// The split debug information that clang's -gsplit-dwarf=single leaves in an object file.
//
// libdw takes such a file for one that is not split, since the skeleton is in it too. So it gets a private
// view of the file, in which the .dwo sections stand in for the others.
#pragma once

#include <elfutils/libdw.h>

#include <filesystem>
#include <memory>

#include "hpcstruct/binary/range_map.hpp"

namespace plumbline::hpcstruct {

class SplitObject {
 public:
  // Null unless the file has the unit that `skeleton` stands for. The skeleton's file must outlive it.
  static std::unique_ptr<SplitObject> open(const std::filesystem::path& path, Dwarf_Die skeleton);

  Dwarf_Die root() const { return root_; }
  // The address that the unit's lists of ranges count from. libdw would ask the skeleton.
  Address base() const { return base_; }

 private:
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
  Dwarf_Die root_{};
  Address base_ = 0;
};

}  // namespace plumbline::hpcstruct
