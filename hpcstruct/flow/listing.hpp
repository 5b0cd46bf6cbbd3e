// The instructions of one function.
#pragma once

#include <span>
#include <vector>

#include "hpcstruct/binary/elf_file.hpp"
#include "hpcstruct/flow/decoder.hpp"
#include "hpcstruct/flow/digraph.hpp"

namespace plumbline::hpcstruct {

// The instructions are sorted, and cover every byte of the function that is in the file.
class Listing {
 public:
  // Follows the code from each of `entries` first, and sweeps up the rest afterwards, so that data in a
  // function cannot put the decoder out of step with the code around it. `parts` are sorted.
  Listing(const ElfFile& file, Decoder& decoder, std::span<const Range> parts,
          std::span<const Address> entries);

  uint32_t size() const { return instructions_.size(); }
  const Instruction& operator[](uint32_t index) const { return instructions_[index]; }
  auto begin() const { return instructions_.begin(); }
  auto end() const { return instructions_.end(); }

  // The instruction that holds `address`, or kNone. A jump may go past a prefix, into the middle of one.
  uint32_t index_of(Address address) const;
  // Whether the next instruction in the listing is the next in memory.
  bool has_next(uint32_t index) const;
  bool ends_part(Address address) const { return !part_of(address) && part_of(address - 1); }

  Effect describe(uint32_t index) const;

 private:
  struct Part {
    Address begin;
    Bytes code;
    size_t first_byte;  // In `holder_`.
  };

  const Part* part_of(Address address) const;
  void follow(Address start);
  void sort_instructions();

  Decoder& decoder_;
  std::vector<Part> parts_;
  std::vector<Instruction> instructions_;
  std::vector<uint32_t> holder_;  // For each byte, the instruction that it is part of.
  std::vector<Address> pending_;
};

}  // namespace plumbline::hpcstruct
