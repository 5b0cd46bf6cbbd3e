#include "hpcstruct/dwarf/debug_info.hpp"

#include <elfutils/libdwelf.h>

#include <algorithm>

#include "hpcstruct/dwarf/dies.hpp"

namespace plumbline::hpcstruct {
namespace {

constexpr uint32_t kZstd = 2;  // ELFCOMPRESS_ZSTD, which older headers lack.

// libdw would inflate every debug section, also those of variables and macros.
void inflate_what_is_read(ElfFile& file) {
  constexpr std::string_view kUnread[] = {".debug_loc", ".debug_mac", ".debug_pub", ".debug_frame"};
  for (const Section& section : file.sections()) {
    if (!section.name.starts_with(".debug_") || !(section.header.sh_flags & SHF_COMPRESSED)) continue;
    const auto is_of = [&](std::string_view start) { return section.name.starts_with(start); };
    std::ranges::any_of(kUnread, is_of) ? file.hide(section) : file.inflate(section);
  }
}

// libdw has decompressed what it could, in place, and ignores the rest without an error.
bool check_decompressed(const ElfFile& file, Warnings& warnings) {
  for (const Section& section : file.sections()) {
    GElf_Chdr compression;
    const bool is_needed = section.name == ".debug_info" || section.name == ".debug_abbrev" ||
                           section.name.starts_with(".debug_line") || section.name.starts_with(".debug_str");
    if (!is_needed || gelf_getchdr(section.handle, &compression) == nullptr) continue;
    if (compression.ch_type == kZstd) {
      warnings.add("the installed elfutils cannot decompress its debug information, so it has no lines",
                   file.path().string() + " uses zstd",
                   "Convert it with `objcopy --compress-debug-sections=zlib`.");
    } else {
      warnings.add("its debug information cannot be decompressed, so it has no lines", file.path().string());
    }
    return false;
  }
  return true;
}

LineSections line_sections(const ElfFile& file) {
  const auto contents = [&](std::string_view suffix) {
    const Section* section = debug_section(file, suffix);
    const Elf_Data* data = section ? elf_getdata(section->handle, nullptr) : nullptr;
    return data ? Bytes(static_cast<const uint8_t*>(data->d_buf), data->d_size) : Bytes();
  };
  return {contents("line"), contents("line_str"), contents("str")};
}

}  // namespace

DebugInfo::DebugInfo(Binary& binary)
    : binary_(binary),
      file_(binary.debug_file ? *binary.debug_file : binary.file),
      folder_(real_folder(file_)) {
  if (!debug_section(file_, "info")) return;
  inflate_what_is_read(file_);
  const DwarfHandle handle = open();
  const std::string cause = handle.main ? "" : dwarf_errmsg(-1);
  if (!check_decompressed(file_, binary.warnings)) return;
  if (!handle.main) {
    warn_of_damage(cause);
  } else if (open_shared_file(handle.main.get())) {
    sections_ = line_sections(file_);
    if (shared_file_) inflate_what_is_read(*shared_file_);
    const DwarfHandle with_shared = open();
    if (shared_file_ && check_decompressed(*shared_file_, binary.warnings))
      shared_sections_ = line_sections(*shared_file_);
    index_units(with_shared);
  }
}

// Returns whether the debug information can be trusted.
bool DebugInfo::open_shared_file(Dwarf* dwarf) {
  const std::string problem = "part of its debug information is in a file from dwz that cannot be used";
  if (debug_section(file_, "sup")) {
    binary_.warnings.add(problem, "the installed elfutils does not follow .debug_sup",
                         "Run dwz without --dwarf-5.");
  }
  const char* name = nullptr;
  const void* id = nullptr;
  const ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &id);
  if (size <= 0) return true;
  shared_file_ = find_shared_debug_file(
      file_, name, {static_cast<const uint8_t*>(id), static_cast<size_t>(size)}, binary_.debug_search);
  if (shared_file_) return true;
  binary_.warnings.add(problem, std::string(name) + " is missing or from another build",
                       "Install it, or put it beside " + file_.path().string() + ".");
  return dwarf_getalt(dwarf) == nullptr;  // libdw would take names from the wrong build.
}

// .debug_aranges would be quicker, but clang leaves it out and linkers merge objects with and without it.
void DebugInfo::index_units(const DwarfHandle& handle) {
  std::vector<Dwarf_Die> entries;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry;
  uint8_t type = 0;
  int status = 0;
  while ((status = dwarf_get_units(handle.main.get(), unit, &unit, nullptr, &type, &entry, nullptr)) == 0) {
    if (type == DW_UT_compile || type == DW_UT_skeleton) entries.push_back(entry);
    if (!entry.addr) warn_of_damage("a unit has an unknown version or type");
  }
  if (status < 0) warn_of_damage(dwarf_errmsg(-1));

  // Each unit that has a copy of an inline function may claim the one that was kept. The first is right.
  std::ranges::reverse(entries);
  std::vector<Claim> claims;
  for (Dwarf_Die& die : entries) {
    if (!die.addr) continue;
    const uint32_t owner = units_.size();
    units_.push_back(dwarf_dieoffset(&die));
    try {
      if (claim_ranges(die, binary_.file.code(), owner, claims) || dwarf_hasattr(&die, DW_AT_ranges))
        continue;
    } catch (const Malformed& cause) {
      warn_of_damage(cause.what());
    }
    // DWARF 2 cannot give a unit more than one range.
    const LineRows rows = line_rows(line_table(die, handle));
    for (const Claim& sequence : rows.sequences.runs()) claims.push_back({sequence.range, owner});
  }
  unit_map_ = RangeMap(std::move(claims));
}

DwarfHandle DebugInfo::open() const {
  const std::lock_guard lock(opening_);
  DwarfHandle handle;
  if (shared_file_) handle.shared.reset(dwarf_begin_elf(shared_file_->handle(), DWARF_C_READ, nullptr));
  handle.main.reset(dwarf_begin_elf(file_.handle(), DWARF_C_READ, nullptr));
  if (handle.main && handle.shared) dwarf_setalt(handle.main.get(), handle.shared.get());
  return handle;
}

LineTable DebugInfo::line_table(Dwarf_Die unit, const DwarfHandle& handle) const {
  if (!dwarf_hasattr(&unit, DW_AT_stmt_list)) return {};
  const bool is_shared = dwarf_cu_getdwarf(unit.cu) == handle.shared.get();
  try {
    return {is_shared ? shared_sections_ : sections_,
            number_attribute(unit, DW_AT_stmt_list).value_or(UINT64_MAX),
            text_attribute(unit, DW_AT_comp_dir)};
  } catch (const Malformed& cause) {
    warn_of_damage(std::string("a line table: ") + cause.what());
    return {};
  }
}

LineRows DebugInfo::line_rows(const LineTable& table) const {
  try {
    return table.read_rows(binary_.file.code());
  } catch (const Malformed& cause) {
    warn_of_damage(std::string("a line table: ") + cause.what());
    return {};
  }
}

void DebugInfo::warn_of_damage(const std::string& detail) const {
  binary_.warnings.add("some of its debug information cannot be read, so lines or inlined calls are missing",
                       detail);
}

}  // namespace plumbline::hpcstruct
