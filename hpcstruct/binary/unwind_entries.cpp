#include "hpcstruct/binary/unwind_entries.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "libcommon/dwarf/eh_frame.hpp"

namespace plumbline::hpcstruct {
namespace {

bool defines_frame_at_once(Cursor rules) {
  if (rules.at_end()) return false;
  const uint8_t rule = rules.byte();
  return rule == DW_CFA_def_cfa || rule == DW_CFA_def_cfa_offset || rule == DW_CFA_def_cfa_expression;
}

Cursor find_eh_frame(const ElfFile& binary) {
  if (const Section* section = binary.section(".eh_frame"))
    return Cursor(section->bytes, section->header.sh_addr);
  const GElf_Phdr* index = binary.segment(PT_GNU_EH_FRAME);
  if (!index || index->p_vaddr == 0) return Cursor();
  Cursor header(binary.bytes_at(index->p_vaddr), index->p_vaddr);
  const uint8_t encoding = header.bytes(4)[1];
  const Address address = dwarf::read_pointer(header, encoding);
  return Cursor(binary.bytes_at(address), address);
}

}  // namespace

void read_unwind_entries(const ElfFile& binary, std::vector<UnwindEntry>& entries) {
  boost::unordered_flat_map<Address, dwarf::Cie<Cursor>> cies;
  Address previous = 0;
  for (Cursor table = find_eh_frame(binary); !table.at_end();) {
    const Address start = table.address();
    size_t offset_size = 0;
    Cursor record = table.take_record(offset_size);
    if (record.at_end()) return;

    const Address here = record.address();
    const uint64_t distance_to_cie = record.fixed(4);
    if (distance_to_cie == 0) {
      cies.emplace(start, record);
      continue;
    }
    const auto cie = cies.find(here - distance_to_cie);
    if (cie == cies.end()) throw Malformed("an entry refers to nothing");
    const dwarf::Fde fde(record, cie->second);
    entries.push_back({{fde.begin, fde.end},
                       fde.call_sites,
                       std::exchange(previous, fde.begin),
                       defines_frame_at_once(fde.instructions)});
  }
}

void read_call_sites(const ElfFile& binary, const UnwindEntry& entry, std::vector<CallSite>& sites) {
  if (entry.call_sites == 0) return;
  Cursor area(binary.bytes_at(entry.call_sites), entry.call_sites);
  const Address stated_base = dwarf::read_pointer(area, area.byte());
  const Address pad_base = stated_base != 0 ? stated_base : entry.range.begin;
  if (area.byte() != DW_EH_PE_omit) area.uleb();  // Where the types are.

  const uint8_t encoding = area.byte();
  for (Cursor table = area.take(area.uleb()); !table.at_end();) {
    const Address begin = entry.range.begin + dwarf::read_number(table, encoding);
    const Address end = begin + dwarf::read_number(table, encoding);
    const uint64_t pad = dwarf::read_number(table, encoding);
    table.uleb();  // The action.
    // With a function in several sections, clang lets each table run on over those of the later ones.
    if (!entry.range.contains(begin)) return;
    if (pad != 0) sites.push_back({{begin, end}, pad_base + pad});
  }
}

}  // namespace plumbline::hpcstruct
