// A mapped ELF program, library or debug file.
#pragma once

#include <gelf.h>

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "hpcstruct/binary/cursor.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::hpcstruct {

struct Section {
  std::string_view name;
  GElf_Shdr header{};
  Elf_Scn* handle = nullptr;
  Bytes bytes;  // As they lie in the file; none if the section has no contents there.

  Range range() const { return {header.sh_addr, header.sh_addr + header.sh_size}; }
};

// Threads may share it as long as they keep to the const functions, which do not call libelf.
class ElfFile {
 public:
  // Throws an Error that names the file and says what it is instead.
  explicit ElfFile(const std::filesystem::path& path);
  // Null if there is no sound ELF file at `path`.
  static std::unique_ptr<ElfFile> try_open(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return file_.path(); }
  const GElf_Ehdr& header() const { return header_; }
  Elf* handle() { return elf_.get(); }
  Bytes contents() const { return contents_; }
  Bytes build_id() const { return build_id_; }
  // The sampler sees a build id only if it is loaded, in a segment of notes. Only then is it the identity.
  bool has_loaded_build_id() const;
  structure::Identity identity() const;

  std::span<const Section> sections() const { return sections_; }
  bool has_sections() const { return sections_.size() > 1; }
  const Section* section(std::string_view name) const;
  const GElf_Phdr* segment(uint32_t type) const;  // The first of that type.

  // Where the instructions are. Each executable section has a run of its own.
  const RangeMap& code() const { return code_; }
  // What is loaded at `address` and after it; empty if nothing in the file is.
  Bytes bytes_at(Address address) const;

  // From now on, libelf shows the section as if it had not been compressed with zlib. That takes a third of
  // libelf's own time. Any other section, and one that is damaged, stays as it is.
  void inflate(const Section& section);
  // From now on, libelf shows it as empty.
  void hide(const Section& section);

  bool is_downloaded = false;  // It came from a debuginfod server.

 private:
  struct Loaded {
    Address address;
    Bytes bytes;
  };

  void read_sections();
  void read_segments();
  Bytes file_range(uint64_t offset, uint64_t size) const;
  [[noreturn]] void refuse_damaged() const;

  OpenFile file_;  // It stays open, since libdw finds the files beside it through its descriptor.
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  Bytes contents_;
  Bytes build_id_;
  std::vector<Section> sections_;
  std::vector<GElf_Phdr> segments_;
  std::vector<Loaded> loaded_;
  RangeMap code_;
  std::vector<std::unique_ptr<uint8_t[]>> inflated_;
};

}  // namespace plumbline::hpcstruct
