// Reads tables that may be damaged, and throws where they are.
#pragma once

#include <stdexcept>

#include "hpcstruct/binary/range_map.hpp"
#include "libcommon/dwarf/byte_cursor.hpp"

namespace plumbline::hpcstruct {

using dwarf::Bytes;

// One table of a binary is damaged. Whoever catches this warns, and goes on without the table.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void throw_malformed(const char* cause) { throw Malformed(cause); }

using Cursor = dwarf::ByteCursor<throw_malformed>;

// The text at `offset` in a string table.
inline std::string_view text_at(Bytes table, uint64_t offset) { return Cursor(table).at(offset).text(); }

}  // namespace plumbline::hpcstruct
