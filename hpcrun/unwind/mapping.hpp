#pragma once

#include "hpcrun/store/frame.hpp"
#include "libcommon/dwarf/byte_cursor.hpp"

namespace plumbline::run {

inline void ignore_damage(const char*) {}

using ByteCursor = dwarf::ByteCursor<ignore_damage>;

// A module's CFI.
struct UnwindTables {
  uintptr_t header = 0;  // The address of .eh_frame_hdr, or 0.
  ByteCursor bytes;      // All that can be read around it. No table may lead out of them.
};

// One module at one address. It never changes and is never freed, but the module may be unloaded.
struct Mapping {
  // Stands for the profiler's own libraries, whose frames are never stored.
  static constexpr ModuleId kOwnModule{UINT32_MAX};

  uintptr_t bias;  // From an ELF virtual address to one in memory.
  ModuleId module;
  bool is_permanent;  // It is never unloaded.
  uintptr_t start;
  UnwindTables tables;
};

// A closure, so that loops over frames inline it.
inline constexpr auto is_own = [](const Frame& frame) { return frame.module == Mapping::kOwnModule; };

inline Frame frame_at(uintptr_t address, const Mapping* mapping) {
  return mapping ? Frame::code(mapping->module, address - mapping->bias) : Frame::code({}, address);
}

}  // namespace plumbline::run
