#include "hpcrun/unwind/row.hpp"

namespace plumbline::run {
namespace {

using Location = Row::Location;

// The address of the last FDE that starts at or below `address`, or 0.
uintptr_t search_table(const UnwindTables& tables, uintptr_t address) {
  // Pairs of signed 32-bit offsets from the header: the one form that linkers write.
  constexpr uint8_t kTableEncoding = DW_EH_PE_datarel | DW_EH_PE_sdata4;
  constexpr size_t kPairSize = 8;

  ByteCursor header = tables.bytes.at(tables.header);
  const uint8_t version = header.byte();
  const uint8_t section_encoding = header.byte();
  const uint8_t count_encoding = header.byte();
  const uint8_t table_encoding = header.byte();
  dwarf::read_pointer(header, section_encoding);
  const uint64_t count = dwarf::read_pointer(header, count_encoding);
  if (version != 1 || table_encoding != kTableEncoding || count > header.remaining() / kPairSize) return 0;

  uintptr_t found = 0;
  for (uint64_t low = 0, high = count; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    ByteCursor pair = header.at(header.address() + middle * kPairSize);
    if (tables.header + pair.signed_fixed(4) <= address) {
      found = tables.header + pair.signed_fixed(4);
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

// The bytes of the CIE or FDE at `address`, after its length.
ByteCursor record_at(const UnwindTables& tables, uintptr_t address) {
  size_t offset_size = 0;
  return tables.bytes.at(address).take_record(offset_size);
}

class RowBuilder {
 public:
  RowBuilder(const UnwindEntry& entry, const ByteCursor& tables)
      : cie_(entry.cie), fde_(entry.fde), address_(fde_.begin) {
    row_.return_column = cie_.return_column;
    row_.tables = &tables;
  }

  std::optional<Row> row_at(uintptr_t address) {
    if (cie_.return_column >= arch::kRegisterCount || !run(cie_.instructions, address)) return {};
    initial_ = row_;
    if (!run(fde_.instructions, address)) return {};
    return row_;
  }

 private:
  bool run(ByteCursor code, uintptr_t until) {
    while (!code.at_end() && address_ <= until) execute(code);
    return code.ok();
  }

  void execute(ByteCursor& code) {
    const uint8_t opcode = code.byte();
    // Three instructions have their first operand in the opcode.
    const unsigned operand = opcode & 0x3F;
    switch (opcode & 0xC0 ? opcode & 0xC0 : opcode) {
      case DW_CFA_advance_loc: return advance(operand);
      case DW_CFA_advance_loc1: return advance(code.byte());
      case DW_CFA_advance_loc2: return advance(code.fixed(2));
      case DW_CFA_advance_loc4: return advance(code.fixed(4));
      case DW_CFA_set_loc: address_ = dwarf::read_pointer(code, cie_.address_encoding); return;

      case DW_CFA_def_cfa: set_cfa_register(code); return set_cfa_offset(code.uleb());
      case DW_CFA_def_cfa_sf: set_cfa_register(code); return set_cfa_offset(scaled(code.sleb()));
      case DW_CFA_def_cfa_register: return set_cfa_register(code);
      case DW_CFA_def_cfa_offset: return set_cfa_offset(code.uleb());
      case DW_CFA_def_cfa_offset_sf: return set_cfa_offset(scaled(code.sleb()));
      case DW_CFA_def_cfa_expression: row_.cfa = {Location::kIsExpression, skip_expression(code)}; return;

      case DW_CFA_offset: return set(operand, {Location::kAtOffset, scaled(code.uleb())});
      case DW_CFA_restore: return restore(operand);
      case DW_CFA_restore_extended: return restore(code.uleb());
      case DW_CFA_remember_state:
        if (remembered_count_ == std::size(remembered_)) return code.fail();
        remembered_[remembered_count_++] = row_;
        return;
      case DW_CFA_restore_state:
        if (remembered_count_ == 0) return code.fail();
        row_ = remembered_[--remembered_count_];
        return;

      case DW_CFA_GNU_args_size: code.uleb(); return;
      case DW_CFA_GNU_window_save:  // On Arm: the return address is signed. We always strip signatures.
      case DW_CFA_nop: return;
      default: {
        const uint64_t number = code.uleb();
        return set(number, read_location(opcode, code));
      }
    }
  }

  // The instructions that name a register and then say where it is.
  Location read_location(uint8_t opcode, ByteCursor& code) const {
    switch (opcode) {
      case DW_CFA_undefined: return {Location::kUndefined};
      case DW_CFA_same_value: return {Location::kUnchanged};
      case DW_CFA_register: return {Location::kInRegister, static_cast<int32_t>(code.uleb())};
      case DW_CFA_offset_extended: return {Location::kAtOffset, scaled(code.uleb())};
      case DW_CFA_offset_extended_sf: return {Location::kAtOffset, scaled(code.sleb())};
      case DW_CFA_GNU_negative_offset_extended: return {Location::kAtOffset, scaled(-code.uleb())};
      case DW_CFA_val_offset: return {Location::kIsOffset, scaled(code.uleb())};
      case DW_CFA_val_offset_sf: return {Location::kIsOffset, scaled(code.sleb())};
      case DW_CFA_expression: return {Location::kAtExpression, skip_expression(code)};
      case DW_CFA_val_expression: return {Location::kIsExpression, skip_expression(code)};
      default: code.fail(); return {};
    }
  }

  int32_t scaled(uint64_t offset) const { return static_cast<int32_t>(offset * cie_.data_alignment); }

  int32_t skip_expression(ByteCursor& code) const {
    const auto offset = static_cast<int32_t>(code.address() - row_.tables->address());
    code.skip(code.uleb());
    return offset;
  }

  void advance(uint64_t steps) { address_ += steps * cie_.code_alignment; }
  void set_cfa_offset(uint64_t offset) { row_.cfa_offset = static_cast<int32_t>(offset); }
  void set_cfa_register(ByteCursor& code) {
    row_.cfa = {Location::kInRegister, static_cast<int32_t>(code.uleb())};
  }

  // Vector registers play no part in finding a caller.
  void set(uint64_t number, Location location) {
    if (number < arch::kRegisterCount) row_.registers[number] = location;
  }
  void restore(uint64_t number) {
    if (number < arch::kRegisterCount) set(number, initial_.registers[number]);
  }

  const dwarf::Cie<ByteCursor>& cie_;
  const dwarf::Fde<ByteCursor>& fde_;
  uintptr_t address_;
  Row row_;
  Row initial_;
  Row remembered_[4];
  size_t remembered_count_ = 0;
};

// The N of an expression that is "frame pointer + N" and then `last`, if that is not 0.
std::optional<int32_t> offset_from_fp(ByteCursor expression, uint8_t last) {
  const bool is_from_fp = expression.byte() == DW_OP_breg0 + arch::kFp;
  const auto offset = static_cast<int32_t>(expression.sleb());
  const bool ends_well = (last == 0 || expression.byte() == last) && expression.at_end();
  return is_from_fp && ends_well && expression.ok() ? std::optional(offset) : std::nullopt;
}

// The offset that stands for `location` in a Rule.
std::optional<int32_t> rule_offset(const Location& location) {
  if (location.kind == Location::kUnchanged) return 0;
  if (location.kind == Location::kAtOffset && location.value != 0) return location.value;
  return std::nullopt;
}

}  // namespace

std::optional<UnwindEntry> find_unwind_entry(const UnwindTables& tables, uintptr_t address) {
  ByteCursor fde_record = record_at(tables, search_table(tables, address));
  const uintptr_t link = fde_record.address();
  ByteCursor cie_record = record_at(tables, link - fde_record.fixed(4));
  if (cie_record.fixed(4) != 0) return std::nullopt;

  const dwarf::Cie cie(cie_record);
  const dwarf::Fde fde(fde_record, cie);
  const bool is_understood = cie.augmentation.empty() || cie.has_augmentation_data();
  if (!is_understood || !cie.instructions.ok() || !fde.instructions.ok() || !fde.covers(address))
    return std::nullopt;
  return UnwindEntry{cie, fde};
}

ByteCursor Row::expression(const Location& location) const {
  ByteCursor cursor = tables->at(tables->address() + static_cast<uint32_t>(location.value));
  return cursor.take(cursor.uleb());
}

std::optional<Row> find_row(const UnwindTables& tables, uintptr_t address) {
  const std::optional<UnwindEntry> entry = find_unwind_entry(tables, address);
  return entry ? RowBuilder(*entry, tables.bytes).row_at(address) : std::nullopt;
}

Rule reduce(const Row& row) {
  using Kind = Rule::Kind;
  const Location& return_address = row.registers[row.return_column];
  const Location& fp = row.registers[arch::kFp];
  if (return_address.kind == Location::kUndefined) return {Kind::kRoot};

  const std::optional<int32_t> return_offset = rule_offset(return_address);
  if (!return_offset || row.return_column != arch::kReturnAddress ||
      row.registers[arch::kSp].kind != Location::kUnchanged) {
    return {Kind::kGeneral};
  }
  if (const std::optional<int32_t> fp_offset = rule_offset(fp);
      fp_offset && row.cfa.kind == Location::kInRegister) {
    if (row.cfa.value == arch::kSp) return {Kind::kFromSp, false, row.cfa_offset, *return_offset, *fp_offset};
    if (row.cfa.value == arch::kFp) return {Kind::kFromFp, false, row.cfa_offset, *return_offset, *fp_offset};
  }
  // What gcc makes of a function with vectors on its stack, which is often the hottest of all.
  if (row.cfa.kind == Location::kIsExpression && fp.kind == Location::kAtExpression &&
      offset_from_fp(row.expression(fp), 0) == 0) {
    const std::optional<int32_t> cfa_offset = offset_from_fp(row.expression(row.cfa), DW_OP_deref);
    if (cfa_offset) return {Kind::kRealigned, false, *cfa_offset, *return_offset, 0};
  }
  return {Kind::kGeneral};
}

}  // namespace plumbline::run
