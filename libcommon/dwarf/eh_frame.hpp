// The two kinds of record in .eh_frame, read through any ByteCursor.
#pragma once

#include <dwarf.h>

#include "libcommon/dwarf/byte_cursor.hpp"

namespace plumbline::dwarf {

// `encoding` is one of DW_EH_PE.
uint64_t read_number(auto& cursor, uint8_t encoding) {
  switch (encoding & 0x0F) {
    case DW_EH_PE_uleb128: return cursor.uleb();
    case DW_EH_PE_sleb128: return cursor.sleb();
    case DW_EH_PE_udata2: return cursor.fixed(2);
    case DW_EH_PE_udata4: return cursor.fixed(4);
    case DW_EH_PE_sdata2: return cursor.signed_fixed(2);
    case DW_EH_PE_sdata4: return cursor.signed_fixed(4);
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8: return cursor.fixed(8);
    default: cursor.fail("a pointer has an unknown encoding"); return 0;
  }
}

// An indirect pointer is not followed.
uint64_t read_pointer(auto& cursor, uint8_t encoding) {
  if (encoding == DW_EH_PE_omit) return 0;
  const uint64_t here = cursor.address();
  const uint64_t value = read_number(cursor, encoding);
  return value != 0 && (encoding & 0x70) == DW_EH_PE_pcrel ? here + value : value;
}

// A common information entry: what the FDEs that refer to it share.
template <typename Cursor>
struct Cie {
  // `record` begins after the length and the id.
  explicit Cie(Cursor record) {
    const uint8_t version = record.byte();
    augmentation = record.text();
    code_alignment = record.uleb();
    data_alignment = record.sleb();
    return_column = version == 1 ? record.byte() : record.uleb();
    if (has_augmentation_data()) {
      Cursor data = record.take(record.uleb());
      for (const char letter : augmentation) {
        if (letter == 'R') address_encoding = data.byte();
        if (letter == 'L') call_sites_encoding = data.byte();
        if (letter == 'P') read_pointer(data, data.byte());
      }
    }
    instructions = record;
  }

  bool has_augmentation_data() const { return augmentation.starts_with('z'); }

  std::string_view augmentation;
  uint64_t code_alignment;
  int64_t data_alignment;
  uint64_t return_column;
  uint8_t address_encoding = DW_EH_PE_absptr;
  uint8_t call_sites_encoding = DW_EH_PE_omit;
  Cursor instructions;
};

// A frame description entry, which covers the code from `begin` up to `end`.
template <typename Cursor>
struct Fde {
  // `record` begins after the length and the distance to the CIE.
  Fde(Cursor record, const Cie<Cursor>& cie) {
    begin = read_pointer(record, cie.address_encoding);
    end = begin + read_number(record, cie.address_encoding);
    if (cie.has_augmentation_data()) {
      Cursor data = record.take(record.uleb());
      call_sites = read_pointer(data, cie.call_sites_encoding);
    }
    instructions = record;
  }

  bool covers(uint64_t address) const { return address - begin < end - begin; }

  uint64_t begin;
  uint64_t end;
  uint64_t call_sites = 0;  // The address of its language-specific data area, if it has one.
  Cursor instructions;
};

}  // namespace plumbline::dwarf
