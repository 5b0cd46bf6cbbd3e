// One row of the table that CFI describes: where a frame keeps its caller's registers, at one address.
#pragma once

#include <optional>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/unwind/mapping.hpp"

namespace plumbline::run {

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
