// Reads .debug_line, versions 2 to 5.
//
// libdw sorts all rows of a unit into one list. The rows of functions that the linker discarded start at
// address 0, so in a position-independent binary they end up between those of live code, and cannot be
// told from them. Here each sequence stays whole.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hpcstruct/binary/cursor.hpp"

namespace plumbline::hpcstruct {

struct LineSections {
  Bytes line;
  Bytes line_str;
  Bytes str;
};

struct LineRow {
  Address address = 0;
  uint32_t file = 0;
  uint32_t line = 0;
  bool is_statement = false;
};

// A row holds until the next row's address. Of several at one address, the last counts.
struct LineRows {
  std::vector<LineRow> rows;
  std::vector<size_t> starts;  // Where each sequence starts in `rows`. Its last row only marks its end.
  RangeMap sequences;

  // From the row that holds at `address` to the end of its sequence; empty if there is none.
  std::span<const LineRow> from(Address address) const;
};

class LineTable {
 public:
  LineTable() = default;
  // Reads only the header. Throws Malformed.
  LineTable(const LineSections& sections, uint64_t offset, std::string_view compilation_folder);

  size_t file_count() const { return files_.size(); }
  std::string path(size_t file) const;
  std::optional<structure::Digest> md5(size_t file) const;

  // The sequences that start in `code`. Throws Malformed.
  LineRows read_rows(const RangeMap& code) const;

 private:
  struct Entry {
    std::string_view name;
    uint64_t folder = 0;
    Bytes md5;
  };

  static std::vector<Entry> read_entries(Cursor& header, const LineSections& sections, size_t offset_size);
  void read_old_entries(Cursor& header);
  bool step(Cursor& program, LineRow& row, bool& ends_sequence) const;

  std::string_view compilation_folder_;
  std::vector<Entry> folders_;
  std::vector<Entry> files_;
  Bytes program_;
  Bytes operand_counts_;  // Of the standard opcodes, from 1 on.
  uint8_t instruction_size_ = 1;
  bool starts_as_statement_ = true;
  int8_t line_base_ = 0;
  uint8_t line_range_ = 1;
};

}  // namespace plumbline::hpcstruct
