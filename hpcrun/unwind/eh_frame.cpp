#include "hpcrun/unwind/eh_frame.hpp"

namespace plumbline::run {
namespace {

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

}  // namespace plumbline::run
