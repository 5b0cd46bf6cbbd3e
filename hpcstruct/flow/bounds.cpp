#include <algorithm>

#include "hpcstruct/flow/pieces.hpp"
#include "hpcstruct/flow/tracer.hpp"

namespace plumbline::hpcstruct {
namespace {

// Zeros fill the space between sections, though on x86 they decode.
Instruction decode_between_functions(Decoder& decoder, Address address, Bytes code, bool is_after_end) {
  const Instruction instruction = decoder.decode(address, code);
  const bool is_zeros = std::ranges::count(code.first(instruction.size), 0) == instruction.size;
  if (is_after_end && is_zeros) return {.address = address, .size = instruction.size, .flow = Flow::kPadding};
  return instruction;
}

}  // namespace

// A function ends at an instruction that does not fall through, if no earlier jump goes past it or if the
// next instruction is called.
std::vector<Range> guess_functions(const ElfFile& file, Decoder& decoder, Range range) {
  Bytes code = file.bytes_at(range.begin);
  code = code.first(std::min(code.size(), range.size()));

  std::vector<Instruction> instructions;
  std::vector<bool> is_called(code.size());
  for (size_t offset = 0; offset < code.size();) {
    const bool is_after_end = instructions.empty() || !instructions.back().goes_on();
    const Instruction instruction =
        decode_between_functions(decoder, range.begin + offset, code.subspan(offset), is_after_end);
    offset += instruction.size;
    if (instruction.flow == Flow::kPadding && is_after_end) continue;
    if (instruction.flow == Flow::kCall && instruction.target - range.begin < code.size()) {
      is_called[instruction.target - range.begin] = true;
    }
    instructions.push_back(instruction);
  }

  std::vector<Range> functions;
  Address reach = 0;
  Address last_branch = range.begin;
  bool goes_on = false;
  const auto is_range_check = [&](Address branch) {
    return decoder.describe(branch, code.subspan(branch - range.begin)).includes_limit.has_value();
  };
  for (const Instruction& instruction : instructions) {
    if (functions.empty() ||
        (!goes_on && (instruction.address > reach || is_called[instruction.address - range.begin]))) {
      functions.push_back({instruction.address, instruction.end()});
      reach = 0;
    }
    functions.back().end = instruction.end();
    if (instruction.is_direct_jump() && range.contains(instruction.target))
      reach = std::max(reach, instruction.target);
    if (instruction.flow == Flow::kBranch) last_branch = instruction.address;
    if (instruction.is_computed_jump() && is_range_check(last_branch))
      reach = range.end;  // A switch, whose cases follow.
    goes_on = instruction.goes_on();
  }
  return functions;
}

std::vector<Piece> find_stubs(const Binary& binary, Decoder& decoder, Range table) {
  const Listing listing(binary.file, decoder, {&table, 1}, {});
  Tracer tracer(binary.file, listing);
  const auto import_of = [&](uint32_t index) -> const Import* {
    if (listing[index].flow != Flow::kIndirectJump) return nullptr;
    if (!listing[index].is_computed_jump()) return binary.import_at(listing[index].target);
    const std::optional<Table> slot = tracer.table_of(index);
    return slot ? binary.import_at(slot->address) : nullptr;
  };

  // Code after a stub that jumps through no slot is part of it: it calls the loader, for lazy binding.
  std::vector<Piece> stubs = {{table}};
  Address start = table.begin;
  for (uint32_t index = 0; index < listing.size(); ++index) {
    if (const Import* import = import_of(index)) {
      stubs.back().range.end = start;
      stubs.push_back({{start, table.end}, {}, import});
    }
    const bool is_leading_padding = listing[index].flow == Flow::kPadding && listing[index].address == start;
    if (!listing[index].goes_on() || is_leading_padding) start = listing[index].end();
  }
  return stubs;
}

}  // namespace plumbline::hpcstruct
