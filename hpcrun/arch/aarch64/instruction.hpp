// Every instruction is one word, so picking out the few that matter needs no decoder.
#pragma once

#include <cstdint>

#include "hpcrun/base/memory_reader.hpp"

namespace plumbline::run::arch {

struct Instruction {
  static constexpr unsigned kSize = 4;
  static constexpr uint32_t kSystemCall = 0xD4000001;  // svc #0

  // Where there can be no code, it is the word 0, which is no instruction either.
  static Instruction at(uintptr_t address, MemoryReader& memory) {
    Instruction instruction;
    if (address % kSize == 0) memory.read(address, instruction.word);
    return instruction;
  }

  bool is(uint32_t mask, uint32_t pattern) const { return (word & mask) == pattern; }
  bool bit(unsigned at) const { return word >> at & 1; }
  int64_t bits(unsigned low, unsigned count) const { return word >> low & ((1U << count) - 1); }
  int64_t signed_bits(unsigned low, unsigned count) const {
    return static_cast<int32_t>(word << (32 - low - count)) >> (32 - count);
  }

  // The registers, as the manual names them. Rd is also a load's or store's Rt.
  unsigned rd() const { return bits(0, 5); }
  unsigned rn() const { return bits(5, 5); }
  unsigned rt2() const { return bits(10, 5); }
  unsigned rm() const { return bits(16, 5); }

  // Each includes the forms that authenticate their target.
  bool is_direct_call() const { return is(0xFC000000, 0x94000000); }    // bl
  bool is_indirect_call() const { return is(0xFEFFF000, 0xD63F0000); }  // blr
  bool is_indirect_jump() const { return is(0xFEFFF000, 0xD61F0000); }  // br

  // Of b and bl.
  int64_t jump_distance() const { return signed_bits(0, 26) * kSize; }

  uint32_t word = 0;
};

}  // namespace plumbline::run::arch
