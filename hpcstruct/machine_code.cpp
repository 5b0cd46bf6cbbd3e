#include "hpcstruct/machine_code.hpp"

#include <boost/algorithm/hex.hpp>

#include "hpcstruct/binary/elf_file.hpp"
#include "hpcstruct/flow/decoder.hpp"

namespace plumbline::hpcstruct {

MachineCode read_code(const std::filesystem::path& binary, std::span<const structure::Span> spans) {
  const ElfFile file(binary);
  MachineCode code{file.header().e_machine};
  for (const structure::Span& span : spans) {
    const Bytes bytes = file.bytes_at(span.begin);
    code.pieces.emplace_back(bytes.begin(), bytes.begin() + (bytes.size() >= span.size ? span.size : 0));
  }
  return code;
}

std::vector<InstructionText> disassemble(uint16_t machine, Address address, std::string_view code) {
  const std::unique_ptr<Decoder> decoder = make_decoder(machine);
  std::vector<InstructionText> instructions;
  while (decoder && !code.empty()) {
    const Bytes bytes(reinterpret_cast<const uint8_t*>(code.data()), code.size());
    const uint32_t size = decoder->decode(address, bytes).size;
    std::string text = decoder->text(address, bytes);
    if (text.empty()) text = "(bytes " + boost::algorithm::hex_lower(std::string(code.substr(0, size))) + ")";
    instructions.push_back({address, size, std::move(text)});
    address += size;
    code.remove_prefix(size);
  }
  return instructions;
}

}  // namespace plumbline::hpcstruct
