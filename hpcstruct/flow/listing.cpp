#include "hpcstruct/flow/listing.hpp"

#include <algorithm>

namespace plumbline::hpcstruct {

Listing::Listing(const ElfFile& file, Decoder& decoder, std::span<const Range> parts,
                 std::span<const Address> entries)
    : decoder_(decoder) {
  size_t bytes = 0;
  for (const Range& range : parts) {
    const Bytes code = file.bytes_at(range.begin);
    parts_.push_back({range.begin, code.first(std::min(code.size(), range.size())), bytes});
    bytes += parts_.back().code.size();
  }
  holder_.assign(bytes, kNone);
  instructions_.reserve(bytes / 3);

  for (const Address entry : entries) follow(entry);
  for (const Part& part : parts_) {
    for (size_t offset = 0; offset < part.code.size(); ++offset) {
      if (holder_[part.first_byte + offset] == kNone) follow(part.begin + offset);
    }
  }
  sort_instructions();
}

void Listing::follow(Address start) {
  for (pending_.push_back(start); !pending_.empty();) {
    const Address address = pending_.back();
    pending_.pop_back();
    const Part* part = part_of(address);
    if (!part) continue;

    uint32_t* const holder = holder_.data() + part->first_byte;
    for (size_t offset = address - part->begin; offset < part->code.size() && holder[offset] == kNone;) {
      Instruction instruction = decoder_.decode(part->begin + offset, part->code.subspan(offset));
      uint8_t free_bytes = 0;
      for (; free_bytes < instruction.size && holder[offset] == kNone; ++free_bytes)
        holder[offset++] = size();
      if (free_bytes < instruction.size) {
        // It overlaps an instruction that was found first. So it is data, or a prefix that a jump skips.
        instruction = {.address = instruction.address, .size = free_bytes, .flow = Flow::kUnknown};
      }
      instructions_.push_back(instruction);
      if (instruction.is_direct_jump()) pending_.push_back(instruction.target);
      if (!instruction.goes_on() || instruction.flow == Flow::kUnknown) break;
    }
  }
}

void Listing::sort_instructions() {
  std::vector<Instruction> sorted;
  sorted.reserve(size());
  for (size_t byte = 0; byte < holder_.size();) {
    const Instruction& instruction = instructions_[holder_[byte]];
    for (const size_t end = byte + instruction.size; byte < end; ++byte) holder_[byte] = sorted.size();
    sorted.push_back(instruction);
  }
  instructions_ = std::move(sorted);
}

const Listing::Part* Listing::part_of(Address address) const {
  const auto after = std::ranges::upper_bound(parts_, address, {}, &Part::begin);
  return after != parts_.begin() && address - after[-1].begin < after[-1].code.size() ? &after[-1] : nullptr;
}

uint32_t Listing::index_of(Address address) const {
  const Part* part = part_of(address);
  return part ? holder_[part->first_byte + (address - part->begin)] : kNone;
}

bool Listing::has_next(uint32_t index) const {
  return index + 1 < size() && instructions_[index].end() == instructions_[index + 1].address;
}

Effect Listing::describe(uint32_t index) const {
  const Instruction& instruction = instructions_[index];
  const Part& part = *part_of(instruction.address);
  return decoder_.describe(instruction.address,
                           part.code.subspan(instruction.address - part.begin, instruction.size));
}

}  // namespace plumbline::hpcstruct
