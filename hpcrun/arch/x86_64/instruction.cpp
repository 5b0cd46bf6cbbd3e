#include "hpcrun/arch/x86_64/instruction.hpp"

namespace plumbline::run::arch {
namespace {

// What follows each opcode:
//   . nothing          m ModRM                b imm8     B ModRM and imm8     w imm16    e imm16 and imm8
//   z imm16 or imm32   Z ModRM and the same   d imm32    v as wide as the operand        o an address
//   t, T ModRM, and for `test` b or z         p it is a prefix                x not valid, or an escape
// clang-format off
constexpr char kOneByte[] =
    "mmmmbzxxmmmmbzxx" "mmmmbzxxmmmmbzxx" "mmmmbzpxmmmmbzpx" "mmmmbzpxmmmmbzpx"
    "pppppppppppppppp" "................" "xxxmppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZxBmmmmmmmmmmmm" "..........x....." "oooo....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.xxBZe.w..bx." "mmmmxxx.mmmmmmmm" "bbbbbbbbddxb...." "p.pp..tT......mm";
constexpr char kTwoByte[] =
    "mmmmx.....x.xm.B" "mmmmmmmmmmmmmmmm" "mmmmxxxxmmmmmmmm" "......x.xxxxxxxx"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmxxmmmm"
    "dddddddddddddddd" "mmmmmmmmmmmmmmmm" "...mBmxx...mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
// clang-format on

class Decoder {
 public:
  Decoder(uintptr_t address, MemoryReader& memory) : address_(address), memory_(memory) {}

  std::optional<Instruction> decode() {
    const char operands = read_opcode();
    if (operands == 'm' || operands == 'B' || operands == 'Z' || operands == 't' || operands == 'T')
      read_modrm();
    if (const unsigned size = immediate_size(operands)) result_.immediate = take(size);
    if (operands == 'x' || !is_valid_) return std::nullopt;
    return result_;
  }

 private:
  // Sign-extended.
  int64_t take(unsigned size) {
    constexpr unsigned kLongest = 15;
    uint64_t bits = 0;
    is_valid_ &= result_.length + size <= kLongest && memory_.read(address_ + result_.length, bits, size);
    if (!is_valid_) return 0;
    result_.length += size;
    return static_cast<int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size);
  }
  uint8_t take_byte() { return take(1); }

  char read_opcode() {
    uint8_t byte = take_byte();
    for (; kOneByte[byte] == 'p'; byte = take_byte()) {
      rex_ = (byte & 0xF0) == 0x40 ? byte : 0;
      is_narrow_ |= byte == 0x66;
    }
    switch (byte) {
      case 0xC5: return read_vector_opcode(1, 1);
      case 0xC4: return read_vector_opcode(1, take_byte() & 0x1F);
      case 0x62: return read_vector_opcode(2, take_byte() & 0x07);
      case 0x0F: return read_escaped_opcode();
    }
    result_.opcode = byte;
    if ((byte & 0xF0) == 0x50) result_.reg = (byte & 7) | (rex_ & 1) << 3;
    return kOneByte[byte];
  }

  char read_escaped_opcode() {
    const uint8_t byte = take_byte();
    if (byte == 0x38 || byte == 0x3A) {
      take_byte();
      return byte == 0x38 ? 'm' : 'B';
    }
    result_.opcode = 0x0F00 | byte;
    return kTwoByte[byte];
  }

  // VEX and EVEX, of whose prefix `remaining` bytes are still to come.
  char read_vector_opcode(unsigned remaining, unsigned map) {
    take(remaining);
    const uint8_t byte = take_byte();
    if (map != 1) return map == 3 ? 'B' : 'm';
    return byte == 0x77 ? '.' : kTwoByte[byte] == 'B' ? 'B' : 'm';
  }

  void read_modrm() {
    const uint8_t modrm = take_byte();
    const unsigned mode = modrm >> 6;
    result_.reg = (modrm >> 3 & 7) | (rex_ & 4) << 1;
    if (mode == 3) {
      result_.rm = (modrm & 7) | (rex_ & 1) << 3;
      return;
    }
    const bool has_sib = (modrm & 7) == 4;
    const uint8_t sib = has_sib ? take_byte() : 0;
    const int base = (has_sib ? sib : modrm) & 7;
    const bool has_index = has_sib && ((sib >> 3 & 7) != 4 || (rex_ & 2));
    const bool lacks_base = mode == 0 && base == 5;
    if (lacks_base && !has_sib) result_.base = Instruction::kRip;
    if (!lacks_base && !has_index) result_.base = base | (rex_ & 1) << 3;
    if (mode != 0 || lacks_base) result_.displacement = take(mode == 1 ? 1 : 4);
  }

  unsigned immediate_size(char operands) const {
    const bool is_wide = rex_ & 8;
    const unsigned natural = is_narrow_ && !is_wide ? 2 : 4;
    const bool is_test = (result_.reg & 7) < 2;
    switch (operands) {
      case 'b':
      case 'B': return 1;
      case 'w': return 2;
      case 'e': return 3;
      case 'd': return 4;
      case 'o': return 8;
      case 'z':
      case 'Z': return natural;
      case 'v': return is_wide ? 8 : natural;
      case 't': return is_test ? 1 : 0;
      case 'T': return is_test ? natural : 0;
      default: return 0;
    }
  }

  uintptr_t address_;
  MemoryReader& memory_;
  Instruction result_;
  uint8_t rex_ = 0;
  bool is_narrow_ = false;
  bool is_valid_ = true;
};

}  // namespace

std::optional<Instruction> decode(uintptr_t address, MemoryReader& memory) {
  return Decoder(address, memory).decode();
}

}  // namespace plumbline::run::arch
