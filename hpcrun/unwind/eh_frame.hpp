// Finds a function's entry in .eh_frame, through the sorted table in .eh_frame_hdr.
#pragma once

#include <optional>

#include "hpcrun/unwind/mapping.hpp"
#include "libcommon/dwarf/eh_frame.hpp"

namespace plumbline::run {

struct UnwindEntry {
  dwarf::Cie<ByteCursor> cie;
  dwarf::Fde<ByteCursor> fde;
};

std::optional<UnwindEntry> find_unwind_entry(const UnwindTables& tables, uintptr_t address);

}  // namespace plumbline::run
