#include "hpcrun/python/lines.hpp"

namespace plumbline::run::python {
namespace {

using Table = std::span<const uint8_t>;

// Pairs: how much further the next line starts, and by how much it differs.
uint32_t by_start(Table table, uint32_t line, uint64_t offset) {
  for (uint64_t at = 0, start = 0; at + 1 < table.size() && (start += table[at]) <= offset; at += 2)
    line += static_cast<int8_t>(table[at + 1]);
  return line;
}

// Pairs: a range's length, and by how much its line differs.
uint32_t by_length(Table table, uint32_t line, uint64_t offset) {
  constexpr int8_t kNoLine = -128;
  for (uint64_t at = 0, end = 0; at + 1 < table.size(); at += 2) {
    const auto step = static_cast<int8_t>(table[at + 1]);
    if (step != kNoLine) line += step;
    if ((end += table[at]) > offset) return step == kNoLine ? 0 : line;
  }
  return 0;
}

// Six bits a byte, the lowest first, and the sign in the lowest bit.
int32_t signed_number(Table bytes) {
  uint32_t value = 0;
  for (size_t at = 0; at < bytes.size() && at < 5; ++at) {
    value |= (bytes[at] & 63U) << 6 * at;
    if (!(bytes[at] & 64)) break;
  }
  return static_cast<int32_t>(value >> 1) * (value & 1 ? -1 : 1);
}

// Only an entry's first byte has its top bit set. It has a kind, and the number of instructions less one.
uint32_t by_location(Table table, uint32_t line, uint64_t offset) {
  constexpr unsigned kSameLine = 10, kWithoutColumns = 13, kNoLocation = 15;
  for (uint64_t at = 0, end = 0; at < table.size(); ++at) {
    if (!(table[at] & 128)) continue;
    const unsigned kind = table[at] >> 3 & 15;
    if (kind >= kWithoutColumns && kind != kNoLocation) {
      line += signed_number(table.subspan(at + 1));
    } else if (kind >= kSameLine && kind != kNoLocation) {
      line += kind - kSameLine;
    }
    if ((end += 2 * ((table[at] & 7U) + 1UL)) > offset) return kind == kNoLocation ? 0 : line;
  }
  return 0;
}

}  // namespace

uint32_t find_line(Layout::Lines form, Table table, uint32_t first_line, uint64_t offset) {
  switch (form) {
    case Layout::Lines::kByStart: return by_start(table, first_line, offset);
    case Layout::Lines::kByLength: return by_length(table, first_line, offset);
    case Layout::Lines::kLocations: return by_location(table, first_line, offset);
  }
  return 0;
}

}  // namespace plumbline::run::python
