// A binary's instructions, as bytes and as text.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "libcommon/structure/structure.hpp"

namespace plumbline::hpcstruct {

struct MachineCode {
  uint16_t machine = 0;             // ELF's e_machine.
  std::vector<std::string> pieces;  // Each is empty if the file does not hold all of it.
};

// A piece for each span. A file that cannot be read as ELF is an Error.
MachineCode read_code(const std::filesystem::path& binary, std::span<const structure::Span> spans);

struct InstructionText {
  structure::Address address;
  uint32_t size;
  std::string text;  // The bytes, for an instruction that the decoder does not know.
};

// `code` starts at `address`. The result is empty for a machine that has no decoder.
std::vector<InstructionText> disassemble(uint16_t machine, structure::Address address, std::string_view code);

}  // namespace plumbline::hpcstruct
