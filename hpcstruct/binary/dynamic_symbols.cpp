#include "hpcstruct/binary/dynamic_symbols.hpp"

#include <algorithm>
#include <map>

namespace plumbline::hpcstruct {
namespace {

// The table has no count. The last symbol is at the end of the chain that starts last.
uint64_t count_by_gnu_hash(Cursor table, size_t word_size) {
  const uint64_t buckets = table.fixed(4);
  const uint64_t first_hashed = table.fixed(4);
  const uint64_t filter_words = table.fixed(4);
  table.skip(4 + filter_words * word_size);
  uint64_t last = 0;
  for (uint64_t bucket = 0; bucket < buckets; ++bucket) last = std::max(last, table.fixed(4));
  if (last < first_hashed) return first_hashed;
  table.skip(4 * (last - first_hashed));
  while (table.fixed(4) % 2 == 0) ++last;
  return last + 1;
}

}  // namespace

DynamicSymbols find_dynamic_symbols(ElfFile& binary) {
  const GElf_Phdr* segment = binary.segment(PT_DYNAMIC);
  if (segment == nullptr) return {};
  const size_t word_size = gelf_fsize(binary.handle(), ELF_T_ADDR, 1, EV_CURRENT);
  std::map<uint64_t, Bytes> tables;
  Cursor dynamic(binary.bytes_at(segment->p_vaddr));
  while (const uint64_t tag = dynamic.fixed(word_size))
    tables[tag] = binary.bytes_at(dynamic.fixed(word_size));

  uint64_t count = 0;
  if (tables.contains(DT_GNU_HASH)) {
    count = count_by_gnu_hash(Cursor(tables[DT_GNU_HASH]), word_size);
  } else if (tables.contains(DT_HASH)) {
    count = Cursor(tables[DT_HASH]).fixed(8) >> 32;  // The second word counts its chains.
  }
  const Bytes entries =
      Cursor(tables[DT_SYMTAB]).bytes(gelf_fsize(binary.handle(), ELF_T_SYM, count, EV_CURRENT));
  if (entries.empty()) return {};
  return {elf_getdata_rawchunk(binary.handle(), entries.data() - binary.contents().data(), entries.size(),
                               ELF_T_SYM),
          tables[DT_STRTAB]};
}

}  // namespace plumbline::hpcstruct
