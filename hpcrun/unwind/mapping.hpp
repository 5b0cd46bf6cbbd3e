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
  static constexpr uint32_t kOwnModule = UINT32_MAX;

  uintptr_t bias;  // From an ELF virtual address to one in memory.
  uint32_t module;
  bool is_permanent;  // It is never unloaded.
  uintptr_t start;
  UnwindTables tables;
};

inline Frame frame_at(uintptr_t address, const Mapping* mapping) {
  return mapping ? Frame::code(mapping->module, address - mapping->bias) : Frame::code({}, address);
}

}  // namespace plumbline::run
