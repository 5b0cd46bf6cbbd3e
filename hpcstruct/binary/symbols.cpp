#include "hpcstruct/binary/symbols.hpp"

#include <algorithm>
#include <map>
#include <tuple>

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

class SymbolTable {
 public:
  // The exported symbols, found as the loader finds them: without section headers. Throws Malformed.
  explicit SymbolTable(ElfFile& binary) {
    const GElf_Phdr* segment = binary.segment(PT_DYNAMIC);
    if (!segment) return;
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
    if (entries.empty()) return;
    entries_ = elf_getdata_rawchunk(binary.handle(), entries.data() - binary.contents().data(),
                                    entries.size(), ELF_T_SYM);
    names_ = tables[DT_STRTAB];
  }

  SymbolTable(const ElfFile& file, const Section& section) : entries_(elf_getdata(section.handle, nullptr)) {
    if (section.header.sh_link < file.sections().size())
      names_ = file.sections()[section.header.sh_link].bytes;
  }

  bool get(size_t index, GElf_Sym& entry) const { return gelf_getsym(entries_, index, &entry) != nullptr; }

  std::string_view name(const GElf_Sym& entry) const {
    const std::string_view versioned = text_at(names_, entry.st_name);
    return versioned.substr(0, versioned.find('@'));
  }

 private:
  Elf_Data* entries_ = nullptr;
  Bytes names_;
};

void add_code_symbols(const SymbolTable& table, const RangeMap& code, std::vector<Symbol>& symbols) {
  GElf_Sym entry;
  for (size_t index = 0; table.get(index, entry); ++index) {
    const int type = GELF_ST_TYPE(entry.st_info);
    const bool is_typed = type == STT_FUNC || type == STT_GNU_IFUNC;
    if ((!is_typed && type != STT_NOTYPE) || entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS)
      continue;
    const Claim* section = code.find(entry.st_value);
    if (!section) continue;
    // Arm marks code and data with $x and $d, and .L labels are the assembler's own.
    const std::string_view name = table.name(entry);
    if (name.empty() || (!is_typed && (name.starts_with('$') || name.starts_with(".L")))) continue;
    symbols.push_back({name, entry.st_value, std::min(entry.st_size, section->range.end - entry.st_value),
                       GELF_ST_BIND(entry.st_info) == STB_LOCAL, is_typed,
                       GELF_ST_BIND(entry.st_info) == STB_WEAK || type == STT_GNU_IFUNC});
  }
}

// Lower is better: write before __libc_write, and MPI_Send before PMPI_Send.
auto obscurity(const Symbol& symbol) {
  return std::tuple(!symbol.is_typed, symbol.size == 0, symbol.is_local, symbol.name.find_first_not_of('_'),
                    symbol.name.size(), symbol.name);
}

bool fills_function_slot(unsigned machine, uint64_t type) {
  if (machine == EM_AARCH64) {
    return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_IRELATIVE;
  }
  return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_IRELATIVE;
}

}  // namespace

std::vector<Symbol> read_symbols(ElfFile& binary, ElfFile* debug_file, Warnings& warnings) {
  std::vector<Symbol> symbols;
  const auto add = [&](const auto& open_table) {
    try {
      add_code_symbols(open_table(), binary.code(), symbols);
    } catch (const Malformed& cause) {
      warnings.add("a symbol table is damaged, so some functions have no name", cause.what());
    }
  };
  if (!binary.has_sections()) add([&] { return SymbolTable(binary); });
  for (const ElfFile* file : {&binary, debug_file}) {
    if (!file) continue;
    for (const Section& section : file->sections()) {
      if (section.header.sh_type == SHT_SYMTAB || section.header.sh_type == SHT_DYNSYM)
        add([&] { return SymbolTable(*file, section); });
    }
  }
  std::ranges::sort(symbols, [](const Symbol& a, const Symbol& b) {
    return a.address != b.address ? a.address < b.address : obscurity(a) < obscurity(b);
  });
  return symbols;
}

std::vector<Import> read_imports(ElfFile& binary) {
  std::vector<Import> imports;
  for (const Section& section : binary.sections()) {
    const GElf_Shdr& header = section.header;
    if (header.sh_type != SHT_RELA || header.sh_link >= binary.sections().size()) continue;
    const SymbolTable table(binary, binary.sections()[header.sh_link]);
    Elf_Data* const relocations = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation;
    for (int index = 0; gelf_getrela(relocations, index, &relocation) != nullptr; ++index) {
      if (!fills_function_slot(binary.header().e_machine, GELF_R_TYPE(relocation.r_info))) continue;
      GElf_Sym entry;
      if (GELF_R_SYM(relocation.r_info) == 0) {
        imports.push_back({relocation.r_offset, {}, static_cast<Address>(relocation.r_addend)});
      } else if (table.get(GELF_R_SYM(relocation.r_info), entry)) {
        imports.push_back(
            {relocation.r_offset, table.name(entry), entry.st_shndx == SHN_UNDEF ? 0 : entry.st_value});
      }
    }
  }
  std::ranges::stable_sort(imports, {}, &Import::slot);
  return imports;
}

}  // namespace plumbline::hpcstruct
