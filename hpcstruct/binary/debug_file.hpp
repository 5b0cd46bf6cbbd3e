// Finds debug information that was split from its binary.
#pragma once

#include <memory>

#include "hpcstruct/binary/elf_file.hpp"
#include "hpcstruct/binary/warnings.hpp"

namespace plumbline::hpcstruct {

struct DebugSearch {
  std::vector<std::filesystem::path> folders;  // Besides the usual places.
  bool use_debuginfod = true;
};

// The folder that the file is in, past any symbolic link.
std::filesystem::path real_folder(const ElfFile& file);

// The section .debug_SUFFIX, or .zdebug_SUFFIX with GNU's old compression. Null if it is absent or empty.
const Section* debug_section(const ElfFile& file, std::string_view suffix);

// The file that `binary` names by build id or debug link. Null if there is none, or none is needed.
std::unique_ptr<ElfFile> find_debug_file(ElfFile& binary, const DebugSearch& search, Warnings& warnings);

// The file into which dwz moved what several debug files share. `referrer` names it.
std::unique_ptr<ElfFile> find_shared_debug_file(const ElfFile& referrer, const std::filesystem::path& name,
                                                Bytes build_id, const DebugSearch& search);

}  // namespace plumbline::hpcstruct
