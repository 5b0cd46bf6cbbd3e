#include "hpcstruct/binary/elf_file.hpp"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "libcommon/support/error.hpp"

namespace plumbline::hpcstruct {

ElfFile::ElfFile(const std::filesystem::path& path) : file_(path) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  if (is_regular_file(path)) elf_.reset(elf_begin(file_.descriptor(), ELF_C_READ_MMAP, nullptr));
  if (!elf_ || elf_kind(handle()) != ELF_K_ELF) {
    throw Error(path.string() + " is not an ELF program or library.",
                "Name the compiled binary itself, not a script, a source file or an archive.");
  }
  size_t size = 0;
  errno = 0;
  const char* const start = elf_rawfile(handle(), &size);
  if (!start && errno == ENOMEM) throw std::bad_alloc();
  if (!start || gelf_getehdr(handle(), &header_) == nullptr) refuse_damaged();
  contents_ = {reinterpret_cast<const uint8_t*>(start), size};

  read_sections();
  read_segments();
  const void* id = nullptr;
  if (const ssize_t length = dwelf_elf_gnu_build_id(handle(), &id); length > 0) {
    build_id_ = {static_cast<const uint8_t*>(id), static_cast<size_t>(length)};
  }
}

std::unique_ptr<ElfFile> ElfFile::try_open(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return nullptr;
  try {
    return std::make_unique<ElfFile>(path);
  } catch (const Error&) {
    return nullptr;
  }
}

void ElfFile::read_sections() {
  // libelf takes a file whose section headers were cut off for one that has none.
  file_range(header_.e_shoff, uint64_t{header_.e_shnum} * header_.e_shentsize);
  size_t count = 0;
  size_t names = 0;
  if (elf_getshdrnum(handle(), &count) != 0 || elf_getshdrstrndx(handle(), &names) != 0) refuse_damaged();

  std::vector<Claim> code;
  for (uint32_t index = 0; index < count; ++index) {
    Section& section = sections_.emplace_back();
    section.handle = elf_getscn(handle(), index);
    const GElf_Shdr& header = section.header;
    if (gelf_getshdr(section.handle, &section.header) == nullptr) refuse_damaged();
    if (header.sh_type == SHT_NULL) continue;
    if (const char* name = elf_strptr(handle(), names, header.sh_name)) section.name = name;
    if (header.sh_type != SHT_NOBITS) section.bytes = file_range(header.sh_offset, header.sh_size);
    if ((header.sh_flags & SHF_ALLOC) == 0) continue;
    if (!section.bytes.empty()) loaded_.push_back({header.sh_addr, section.bytes});
    if ((header.sh_flags & SHF_EXECINSTR) == 0) continue;
    if (header.sh_size > UINT32_MAX) refuse_damaged();
    code.push_back({section.range(), index});
  }
  code_ = RangeMap(std::move(code));
}

// If the section headers were stripped, the segments say where the code is.
void ElfFile::read_segments() {
  std::vector<Claim> code;
  GElf_Phdr segment;
  for (uint32_t index = 0; gelf_getphdr(handle(), index, &segment) != nullptr; ++index) {
    segments_.push_back(segment);
    if (segment.p_type != PT_LOAD || has_sections()) continue;
    loaded_.push_back({segment.p_vaddr, file_range(segment.p_offset, segment.p_filesz)});
    if (segment.p_flags & PF_X)
      code.push_back({{segment.p_vaddr, segment.p_vaddr + segment.p_filesz}, index});
  }
  if (!has_sections()) code_ = RangeMap(std::move(code));
  std::ranges::stable_sort(loaded_, {}, &Loaded::address);
}

Bytes ElfFile::file_range(uint64_t offset, uint64_t size) const {
  if (size == 0) return {};
  if (offset > contents_.size() || size > contents_.size() - offset) refuse_damaged();
  return contents_.subspan(offset, size);
}

void ElfFile::refuse_damaged() const {
  throw Error(path().string() + " is a damaged or truncated ELF file.", "Copy or build it again.");
}

void ElfFile::inflate(const Section& section) {
  constexpr uint64_t kBestRatio = 1032;
  GElf_Chdr compression;
  if (gelf_getchdr(section.handle, &compression) == nullptr || compression.ch_type != ELFCOMPRESS_ZLIB ||
      compression.ch_size / kBestRatio > section.bytes.size())
    return;
  const Bytes packed = section.bytes.subspan(gelf_fsize(handle(), ELF_T_CHDR, 1, EV_CURRENT));
  auto bytes = std::make_unique_for_overwrite<uint8_t[]>(compression.ch_size);
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), bytes.get(),
                                 compression.ch_size, nullptr) != LIBDEFLATE_SUCCESS)
    return;

  // Releases of libdw differ in which of the two they ask for.
  for (Elf_Data* data : {elf_getdata(section.handle, nullptr), elf_rawdata(section.handle, nullptr)})
    *data = {bytes.get(), ELF_T_BYTE, EV_CURRENT, compression.ch_size, 0, 1};
  GElf_Shdr header = section.header;
  header.sh_flags &= ~SHF_COMPRESSED;
  header.sh_size = compression.ch_size;
  gelf_update_shdr(section.handle, &header);
  inflated_.push_back(std::move(bytes));
}

void ElfFile::hide(const Section& section) {
  GElf_Shdr header = section.header;
  header.sh_type = SHT_NOBITS;
  gelf_update_shdr(section.handle, &header);
}

bool ElfFile::has_loaded_build_id() const {
  return !build_id_.empty() && std::ranges::any_of(segments_, [&](const GElf_Phdr& segment) {
    const Bytes loaded = segment.p_type == PT_NOTE ? bytes_at(segment.p_vaddr) : Bytes();
    if (loaded.empty()) return false;
    // A segment of notes can span several sections.
    const Bytes rest = contents_.subspan(loaded.data() - contents_.data());
    return memmem(rest.data(), std::min(segment.p_filesz, rest.size()), build_id_.data(), build_id_.size()) !=
           nullptr;
  });
}

structure::Identity ElfFile::identity() const {
  return has_loaded_build_id() ? structure::Identity::of_build_id(build_id_)
                               : structure::Identity::of_content(contents_);
}

const GElf_Phdr* ElfFile::segment(uint32_t type) const {
  const auto found = std::ranges::find(segments_, type, &GElf_Phdr::p_type);
  return found == segments_.end() ? nullptr : &*found;
}

const Section* ElfFile::section(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &Section::name);
  return found == sections_.end() ? nullptr : &*found;
}

Bytes ElfFile::bytes_at(Address address) const {
  const auto after = std::ranges::upper_bound(loaded_, address, {}, &Loaded::address);
  if (after == loaded_.begin()) return {};
  const auto& [start, bytes] = after[-1];
  return address - start < bytes.size() ? bytes.subspan(address - start) : Bytes();
}

}  // namespace plumbline::hpcstruct
