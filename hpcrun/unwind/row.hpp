// Finds and runs the CFI of an address. A row of its table says where a frame keeps its caller's registers.
#pragma once

#include <optional>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/unwind/mapping.hpp"
#include "libcommon/dwarf/eh_frame.hpp"

namespace plumbline::run {

struct UnwindEntry {
  dwarf::Cie<ByteCursor> cie;
  dwarf::Fde<ByteCursor> fde;
};

// A function's entry in .eh_frame, through the sorted table in .eh_frame_hdr.
std::optional<UnwindEntry> find_unwind_entry(const UnwindTables& tables, uintptr_t address);

struct Row {
  struct Location {
    enum Kind : uint8_t {
      kUnchanged,
      kUndefined,
      kAtOffset,      // From the CFA.
      kIsOffset,      // Likewise.
      kInRegister,    // `value` is its number.
      kAtExpression,  // `value` is the expression's offset within `tables`.
      kIsExpression,
    };

    Kind kind = kUnchanged;
    int32_t value = 0;
  };

  // The expression of a location of those kinds.
  ByteCursor expression(const Location& location) const;

  Location cfa;  // A register plus `cfa_offset`, or an expression.
  int32_t cfa_offset = 0;
  Location registers[arch::kRegisterCount];
  unsigned return_column = 0;
  const ByteCursor* tables = nullptr;
};

// Runs the entry's instructions up to `address`. None if they are damaged, or there is no entry.
std::optional<Row> find_row(const UnwindTables& tables, uintptr_t address);

// The row as a small value, or Kind::kGeneral if it does not fit in one.
Rule reduce(const Row& row);

}  // namespace plumbline::run
