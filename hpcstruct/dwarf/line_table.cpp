#include "hpcstruct/dwarf/line_table.hpp"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

namespace plumbline::hpcstruct {
namespace {

struct Field {
  std::string_view text;
  uint64_t number = 0;
  Bytes digest;
};

Field read_field(Cursor& cursor, uint64_t form, const LineSections& sections, size_t offset_size) {
  switch (form) {
    case DW_FORM_string: return {.text = cursor.text()};
    case DW_FORM_line_strp: return {.text = text_at(sections.line_str, cursor.fixed(offset_size))};
    case DW_FORM_strp: return {.text = text_at(sections.str, cursor.fixed(offset_size))};
    case DW_FORM_udata: return {.number = cursor.uleb()};
    case DW_FORM_data1: return {.number = cursor.fixed(1)};
    case DW_FORM_data2: return {.number = cursor.fixed(2)};
    case DW_FORM_data4: return {.number = cursor.fixed(4)};
    case DW_FORM_data8: return {.number = cursor.fixed(8)};
    case DW_FORM_data16: return {.digest = cursor.bytes(sizeof(structure::Digest))};
    case DW_FORM_block: cursor.skip(cursor.uleb()); return {};
    default: throw Malformed("a file's entry has an unknown form");
  }
}

}  // namespace

LineTable::LineTable(const LineSections& sections, uint64_t offset, std::string_view compilation_folder)
    : compilation_folder_(compilation_folder) {
  Cursor section(sections.line);
  section.skip(offset);
  size_t offset_size = 0;
  Cursor table = section.take_record(offset_size);
  const uint64_t version = table.fixed(2);
  if (version < 2 || version > 5) throw Malformed("it has version " + std::to_string(version));
  if (version == 5) table.skip(2);  // The sizes of addresses and segment selectors.
  Cursor header = table.take(table.fixed(offset_size));
  program_ = table.bytes(table.remaining());

  instruction_size_ = header.byte();
  if (version >= 4) header.skip(1);  // Operations per instruction, for VLIW machines.
  starts_as_statement_ = header.byte() != 0;
  line_base_ = static_cast<int8_t>(header.byte());
  line_range_ = header.byte();
  if (line_range_ == 0) throw Malformed("its line range is zero");
  operand_counts_ = header.bytes(header.byte() - uint64_t{1});
  if (version < 5) {
    read_old_entries(header);
  } else {
    folders_ = read_entries(header, sections, offset_size);
    files_ = read_entries(header, sections, offset_size);
    // The first folder is the compilation's. If it is relative, it must not be put in front of itself.
    if (!folders_.empty() && folders_[0].name == compilation_folder) folders_[0] = {};
  }
}

// Before version 5, both lists count from 1.
void LineTable::read_old_entries(Cursor& header) {
  folders_.emplace_back();
  for (std::string_view name = header.text(); !name.empty(); name = header.text()) folders_.push_back({name});
  files_.emplace_back();
  for (std::string_view name = header.text(); !name.empty(); name = header.text()) {
    files_.push_back({name, header.uleb()});
    header.uleb();  // Time
    header.uleb();  // and size.
  }
}

std::vector<LineTable::Entry> LineTable::read_entries(Cursor& header, const LineSections& sections,
                                                      size_t offset_size) {
  std::vector<std::pair<uint64_t, uint64_t>> layout(header.byte());
  for (auto& [content, form] : layout) {
    content = header.uleb();
    form = header.uleb();
  }
  const uint64_t count = header.uleb();
  if (count > header.remaining()) throw Malformed("it lists more files than it has room for");

  std::vector<Entry> entries(count);
  for (Entry& entry : entries) {
    for (const auto& [content, form] : layout) {
      const Field field = read_field(header, form, sections, offset_size);
      if (content == DW_LNCT_path) entry.name = field.text;
      if (content == DW_LNCT_directory_index) entry.folder = field.number;
      if (content == DW_LNCT_MD5) entry.md5 = field.digest;
    }
  }
  return entries;
}

std::string LineTable::path(size_t file) const {
  const auto& [name, folder, md5] = files_[file];
  if (name.empty() || name.starts_with('<')) return {};  // Such as <built-in> and <artificial>.
  std::filesystem::path path = compilation_folder_;
  if (folder < folders_.size()) path /= folders_[folder].name;
  return (path / name).lexically_normal();
}

// If any file of a table has a digest, those that have none get zeros.
std::optional<structure::Digest> LineTable::md5(size_t file) const {
  structure::Digest digest{};
  std::ranges::copy(files_[file].md5, digest.begin());
  return digest != structure::Digest{} ? std::optional(digest) : std::nullopt;
}

// Runs one opcode, and returns whether it makes a row.
bool LineTable::step(Cursor& program, LineRow& row, bool& ends_sequence) const {
  const uint8_t first_special = operand_counts_.size() + 1;
  const uint8_t opcode = program.byte();
  if (opcode >= first_special) {
    row.address += (opcode - first_special) / line_range_ * instruction_size_;
    row.line += line_base_ + (opcode - first_special) % line_range_;
    return true;
  }
  switch (opcode) {
    case 0: {
      Cursor operation = program.take(program.uleb());
      const uint8_t extended = operation.at_end() ? 0 : operation.byte();
      if (extended == DW_LNE_set_address) row.address = operation.fixed(operation.remaining());
      ends_sequence = extended == DW_LNE_end_sequence;
      return ends_sequence;
    }
    case DW_LNS_copy: return true;
    case DW_LNS_advance_pc: row.address += program.uleb() * instruction_size_; break;
    case DW_LNS_advance_line: row.line += static_cast<uint32_t>(program.sleb()); break;
    case DW_LNS_set_file: row.file = program.uleb(); break;
    case DW_LNS_negate_stmt: row.is_statement = !row.is_statement; break;
    case DW_LNS_const_add_pc: row.address += (255 - first_special) / line_range_ * instruction_size_; break;
    case DW_LNS_fixed_advance_pc: row.address += program.fixed(2); break;
    default:
      for (uint8_t left = operand_counts_[opcode - 1]; left > 0; --left) program.uleb();
  }
  return false;
}

LineRows LineTable::read_rows(const RangeMap& code) const {
  const LineRow fresh{.file = 1, .line = 1, .is_statement = starts_as_statement_};
  LineRows result{.starts = {0}};
  std::vector<Claim> claims;
  LineRow row = fresh;
  for (Cursor program(program_); !program.at_end();) {
    bool ends_sequence = false;
    if (step(program, row, ends_sequence)) result.rows.push_back(row);
    if (!ends_sequence) continue;

    const std::span<const LineRow> sequence = std::span(result.rows).subspan(result.starts.back());
    const Address begin = sequence.front().address;
    if (begin != 0 && code.find(begin) && std::ranges::is_sorted(sequence, {}, &LineRow::address)) {
      claims.push_back({{begin, row.address}, static_cast<uint32_t>(claims.size())});
      result.starts.push_back(result.rows.size());
    }
    result.rows.resize(result.starts.back());
    row = fresh;
  }
  // Folded functions each have a sequence for the same code. Linkers keep the first.
  std::ranges::stable_sort(claims, {}, [](const Claim& claim) { return claim.range.begin; });
  const auto are_equal = [](const Claim& a, const Claim& b) { return a.range == b.range; };
  claims.erase(std::unique(claims.begin(), claims.end(), are_equal), claims.end());
  result.sequences = RangeMap(std::move(claims));
  return result;
}

std::span<const LineRow> LineRows::from(Address address) const {
  const Claim* run = sequences.find(address);
  if (!run) return {};
  const auto first = rows.begin() + starts[run->owner];
  const auto last = rows.begin() + starts[run->owner + 1];
  return {std::ranges::upper_bound(first, last, address, {}, &LineRow::address) - 1, last};
}

}  // namespace plumbline::hpcstruct
