// Just enough of a decoder to follow the stack pointer through code. A library cannot be loaded into
// the user's process for this, nor called from a signal handler.
#pragma once

#include <cstdint>
#include <optional>

#include "hpcrun/base/memory_reader.hpp"

namespace plumbline::run::arch {

struct Instruction {
  // Registers as the encoding numbers them.
  static constexpr int kRsp = 4;
  static constexpr int kRbp = 5;
  static constexpr int kNone = -1;
  static constexpr int kRip = -2;

  // 0x0Fxx for the two-byte map, and kOther for the rest: none of those moves the stack or jumps.
  static constexpr unsigned kOther = 0xFFFF;

  unsigned opcode = kOther;
  unsigned length = 0;
  int reg = kNone;   // From ModRM, or from the opcode of a push or pop.
  int rm = kNone;    // The other operand, if it is a register;
  int base = kNone;  // or else its base, if it has no index.
  int64_t displacement = 0;
  int64_t immediate = 0;
};

std::optional<Instruction> decode(uintptr_t address, MemoryReader& memory);

}  // namespace plumbline::run::arch
