#include "hpcstruct/binary/unwind_entries.hpp"

#include <dwarf.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

namespace plumbline::hpcstruct {
namespace {

constexpr uint8_t kFormatBits = 0x0F;
constexpr uint8_t kRelationBits = 0x70;

uint64_t read_encoded_number(Cursor& cursor, uint8_t encoding) {
  switch (encoding & kFormatBits) {
    case DW_EH_PE_uleb128: return cursor.uleb();
    case DW_EH_PE_sleb128: return cursor.sleb();
    case DW_EH_PE_udata2: return cursor.fixed(2);
    case DW_EH_PE_udata4: return cursor.fixed(4);
    case DW_EH_PE_sdata2: return cursor.signed_fixed(2);
    case DW_EH_PE_sdata4: return cursor.signed_fixed(4);
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8: return cursor.fixed(8);
    default: throw Malformed("a pointer has an unknown encoding");
  }
}

Address read_encoded_pointer(Cursor& cursor, uint8_t encoding) {
  if (encoding == DW_EH_PE_omit) return 0;
  const Address here = cursor.address();
  const uint64_t value = read_encoded_number(cursor, encoding);
  return value != 0 && (encoding & kRelationBits) == DW_EH_PE_pcrel ? here + value : value;
}

// What a common information entry says about the entries that refer to it.
struct EntryFormat {
  bool has_augmentation = false;
  uint8_t address_encoding = DW_EH_PE_absptr;
  uint8_t call_sites_encoding = DW_EH_PE_omit;
};

EntryFormat read_entry_format(Cursor record) {
  const uint8_t version = record.byte();
  const std::string_view augmentation = record.text();
  EntryFormat format{.has_augmentation = augmentation.starts_with('z')};
  if (!format.has_augmentation) return format;

  record.uleb();                                 // Code alignment,
  record.sleb();                                 // data alignment
  version == 1 ? record.byte() : record.uleb();  // and the return address's register.
  Cursor data = record.take(record.uleb());
  for (const char letter : augmentation) {
    if (letter == 'R') format.address_encoding = data.byte();
    if (letter == 'L') format.call_sites_encoding = data.byte();
    if (letter == 'P') read_encoded_pointer(data, data.byte());
  }
  return format;
}

bool defines_frame_at_once(Cursor rules) {
  if (rules.at_end()) return false;
  const uint8_t rule = rules.byte();
  return rule == DW_CFA_def_cfa || rule == DW_CFA_def_cfa_offset || rule == DW_CFA_def_cfa_expression;
}

UnwindEntry read_entry(Cursor record, const EntryFormat& format) {
  UnwindEntry entry;
  entry.range.begin = read_encoded_pointer(record, format.address_encoding);
  entry.range.end = entry.range.begin + read_encoded_number(record, format.address_encoding);
  if (format.has_augmentation) {
    Cursor data = record.take(record.uleb());
    entry.call_sites = read_encoded_pointer(data, format.call_sites_encoding);
  }
  entry.starts_in_frame = defines_frame_at_once(record);
  return entry;
}

Cursor find_eh_frame(const ElfFile& binary) {
  if (const Section* section = binary.section(".eh_frame"))
    return Cursor(section->bytes, section->header.sh_addr);
  const GElf_Phdr* index = binary.segment(PT_GNU_EH_FRAME);
  if (index == nullptr || index->p_vaddr == 0) return Cursor({});
  Cursor header(binary.bytes_at(index->p_vaddr), index->p_vaddr);
  const uint8_t encoding = header.bytes(4)[1];
  const Address address = read_encoded_pointer(header, encoding);
  return Cursor(binary.bytes_at(address), address);
}

}  // namespace

void read_unwind_entries(const ElfFile& binary, std::vector<UnwindEntry>& entries) {
  boost::unordered_flat_map<Address, EntryFormat> formats;
  Address previous = 0;
  for (Cursor table = find_eh_frame(binary); !table.at_end();) {
    const Address start = table.address();
    size_t offset_size = 0;
    Cursor record = table.take_record(offset_size);
    if (record.at_end()) return;

    const Address here = record.address();
    const uint64_t distance_to_format = record.fixed(4);
    if (distance_to_format == 0) {
      formats[start] = read_entry_format(record);
      continue;
    }
    const auto format = formats.find(here - distance_to_format);
    if (format == formats.end()) throw Malformed("an entry refers to nothing");
    UnwindEntry entry = read_entry(record, format->second);
    entry.previous = std::exchange(previous, entry.range.begin);
    entries.push_back(entry);
  }
}

void read_call_sites(const ElfFile& binary, const UnwindEntry& entry, std::vector<CallSite>& sites) {
  if (entry.call_sites == 0) return;
  Cursor area(binary.bytes_at(entry.call_sites), entry.call_sites);
  const Address stated_base = read_encoded_pointer(area, area.byte());
  const Address pad_base = stated_base != 0 ? stated_base : entry.range.begin;
  if (area.byte() != DW_EH_PE_omit) area.uleb();  // Where the types are.

  const uint8_t encoding = area.byte();
  for (Cursor table = area.take(area.uleb()); !table.at_end();) {
    const Address begin = entry.range.begin + read_encoded_number(table, encoding);
    const Address end = begin + read_encoded_number(table, encoding);
    const uint64_t pad = read_encoded_number(table, encoding);
    table.uleb();  // The action.
    // With a function in several sections, clang lets each table run on over those of the later ones.
    if (!entry.range.contains(begin)) return;
    if (pad != 0) sites.push_back({{begin, end}, pad_base + pad});
  }
}

}  // namespace plumbline::hpcstruct
