#include "hpcstruct/flow/arch/capstone.hpp"
#include "hpcstruct/flow/decoder.hpp"

namespace plumbline::hpcstruct {
namespace {

constexpr uint8_t kWordSize = 4;

struct Encoding {
  uint32_t mask;
  uint32_t bits;
  Arithmetic arithmetic;
  Flow flow = Flow::kNext;
};

// Capstone 4 ends at Armv8.0, so what came later is told by its encoding. The first that matches holds.
constexpr Encoding kLaterEncodings[] = {
    {0xFF204000, 0x65004000, Arithmetic::kOther},      // SVE: comparisons,
    {0xFF3CE000, 0x65102000, Arithmetic::kOther},      // those with zero,
    {0xFF3EE000, 0x650CA000, Arithmetic::kScalable},   // square root,
    {0xFF20E000, 0x6500A000, Arithmetic::kOther},      // rounding and conversions,
    {0xFF3CE000, 0x6408A000, Arithmetic::kOther},      // those between precisions,
    {0xFE000000, 0x64000000, Arithmetic::kScalable},   // and the rest of its floating point.
    {0x9F60E400, 0x0E402400, Arithmetic::kOther},      // Half precision: vector comparisons,
    {0x9F60C400, 0x0E400400, Arithmetic::kPacked128},  // other vector operations,
    {0xFFE00C00, 0x1EE00800, Arithmetic::kScalar},     // two scalar operands,
    {0xFFC00000, 0x1FC00000, Arithmetic::kScalar},     // and three.
    {0xBF20C400, 0x2E00C400, Arithmetic::kPacked128},  // fcmla, fcadd

    {0xFFFFFBFF, 0xD65F0BFF, Arithmetic::kOther, Flow::kReturn},        // retaa, retab
    {0xFEFFF800, 0xD61F0800, Arithmetic::kOther, Flow::kIndirectJump},  // braa, brab, braaz, brabz
    {0xFEFFF800, 0xD63F0800, Arithmetic::kOther, Flow::kIndirectCall},  // blraa and its like
    {0xFFFF0000, 0x00000000, Arithmetic::kOther, Flow::kTrap},          // udf
};

// By their encodings, which tell SVE's too.
Slowness slowness_of(uint64_t word) {
  using enum Slowness;
  constexpr std::tuple<uint32_t, uint32_t, Slowness> kSlow[] = {
      {0xFF20FC00, 0x1E201800, kDivision},    // fdiv: scalar,
      {0xBFA0FC00, 0x2E20FC00, kDivision},    // vector,
      {0xFF3EE000, 0x650C8000, kDivision},    // and SVE.
      {0x7FE0F800, 0x1AC00800, kDivision},    // sdiv, udiv
      {0xFF3FFC00, 0x1E21C000, kSquareRoot},  // fsqrt: scalar,
      {0xBFBFFC00, 0x2EA1F800, kSquareRoot},  // vector,
      {0xFF3FE000, 0x650DA000, kSquareRoot},  // and SVE.
      {0xFE000000, 0xC4000000, kGather},      // SVE: with 64-bit offsets,
      {0xFF808000, 0x85000000, kGather},      // and words with 32-bit ones.
  };
  for (const auto& [mask, bits, slowness] : kSlow) {
    if ((word & mask) == bits) return slowness;
  }
  return kNone;
}

Flow flow_of(const cs_insn& decoded) {
  switch (decoded.id) {
    case ARM64_INS_B: {
      const arm64_cc condition = decoded.detail->arm64.cc;
      return condition == ARM64_CC_INVALID || condition >= ARM64_CC_AL ? Flow::kJump : Flow::kBranch;
    }
    case ARM64_INS_CBZ:
    case ARM64_INS_CBNZ:
    case ARM64_INS_TBZ:
    case ARM64_INS_TBNZ: return Flow::kBranch;
    case ARM64_INS_BL: return Flow::kCall;
    case ARM64_INS_BLR: return Flow::kIndirectCall;
    case ARM64_INS_BR: return Flow::kIndirectJump;
    case ARM64_INS_RET: return Flow::kReturn;
    case ARM64_INS_BRK:
    case ARM64_INS_HLT: return Flow::kTrap;
    case ARM64_INS_NOP: return Flow::kPadding;
    default: return Flow::kNext;
  }
}

Arithmetic arithmetic_of(const cs_insn& decoded) {
  // clang-format off
  switch (decoded.id) {
    case ARM64_INS_FADD: case ARM64_INS_FADDP: case ARM64_INS_FSUB: case ARM64_INS_FABD:
    case ARM64_INS_FMUL: case ARM64_INS_FMULX: case ARM64_INS_FNMUL: case ARM64_INS_FDIV:
    case ARM64_INS_FMLA: case ARM64_INS_FMLS: case ARM64_INS_FMADD: case ARM64_INS_FMSUB:
    case ARM64_INS_FNMADD: case ARM64_INS_FNMSUB: case ARM64_INS_FSQRT:
    case ARM64_INS_FRECPE: case ARM64_INS_FRECPS: case ARM64_INS_FRSQRTE: case ARM64_INS_FRSQRTS:
    case ARM64_INS_FMIN: case ARM64_INS_FMINNM: case ARM64_INS_FMAX: case ARM64_INS_FMAXNM:
      return decoded.op_str[0] == 'v' ? Arithmetic::kPacked128 : Arithmetic::kScalar;
    default: return Arithmetic::kOther;
  }
  // clang-format on
}

Register general_register(unsigned name) {
  if (name >= ARM64_REG_X0 && name <= ARM64_REG_X28) return name - ARM64_REG_X0;
  if (name >= ARM64_REG_W0 && name <= ARM64_REG_W30) return name - ARM64_REG_W0;
  return name == ARM64_REG_X29 ? 29 : name == ARM64_REG_X30 ? 30 : kNoRegister;
}

std::optional<Formula> load_of(const cs_arm64_op& source, uint8_t size, bool is_signed) {
  if (source.type != ARM64_OP_MEM) return std::nullopt;
  return Formula{.base = general_register(source.mem.base),
                 .index = general_register(source.mem.index),
                 .shift = static_cast<uint8_t>(source.shift.value),
                 .constant = static_cast<uint64_t>(source.mem.disp),
                 .load_size = size,
                 .is_signed = is_signed};
}

std::optional<Formula> result_of(const cs_insn& decoded) {
  const cs_arm64_op* const operands = decoded.detail->arm64.operands;
  switch (decoded.id) {
    case ARM64_INS_BR: return Formula{.base = general_register(operands[0].reg)};
    case ARM64_INS_ADR:
    case ARM64_INS_ADRP:
      return Formula{.constant = static_cast<uint64_t>(operands[1].imm), .is_relative = true};
    case ARM64_INS_MOV:
      if (operands[1].type != ARM64_OP_REG) return std::nullopt;
      return Formula{.base = general_register(operands[1].reg)};
    case ARM64_INS_ADD: {
      const cs_arm64_op& second = operands[2];
      Formula sum{.base = general_register(operands[1].reg)};
      if (second.type == ARM64_OP_IMM) {
        sum.constant = second.imm << second.shift.value;
      } else {
        sum.index = general_register(second.reg);
        sum.shift = second.shift.value;
        sum.is_signed = second.ext >= ARM64_EXT_SXTB;
      }
      return sum;
    }
    case ARM64_INS_LDRB: return load_of(operands[1], 1, false);
    case ARM64_INS_LDRH: return load_of(operands[1], 2, false);
    case ARM64_INS_LDRSB: return load_of(operands[1], 1, true);
    case ARM64_INS_LDRSH: return load_of(operands[1], 2, true);
    case ARM64_INS_LDRSW: return load_of(operands[1], 4, true);
    case ARM64_INS_LDR: return load_of(operands[1], decoded.op_str[0] == 'w' ? 4 : 8, false);
    default: return std::nullopt;
  }
}

// The access flags of Capstone 4 are unreliable, but the rule is simple: the first operand is written.
uint64_t written_by(const cs_insn& decoded) {
  const std::string_view mnemonic = decoded.mnemonic;
  const bool only_reads = flow_of(decoded) != Flow::kNext || mnemonic.starts_with("st") ||
                          mnemonic == "cmp" || mnemonic == "cmn" || mnemonic == "tst" ||
                          mnemonic.starts_with("ccm");
  const cs_arm64& detail = decoded.detail->arm64;
  const int count = only_reads ? 0 : mnemonic.starts_with("ldp") ? 2 : 1;
  uint64_t written = 0;
  for (const cs_arm64_op& operand : std::span(detail.operands, std::min<int>(count, detail.op_count))) {
    const Register name = operand.type == ARM64_OP_REG ? general_register(operand.reg) : kNoRegister;
    if (name != kNoRegister) written |= uint64_t{1} << name;
  }
  return written;
}

const cs_arm64_op& last_operand(const cs_insn& decoded) {
  const cs_arm64& detail = decoded.detail->arm64;
  return detail.operands[std::max<int>(detail.op_count, 1) - 1];
}

class Aarch64Decoder final : public Decoder {
 public:
  Instruction decode(Address address, Bytes code) override {
    if (code.size() < kWordSize) return {.address = address, .size = 1, .flow = Flow::kUnknown};
    const uint64_t word = Cursor(code).fixed(kWordSize);
    const Slowness slowness = slowness_of(word);
    for (const auto& [mask, bits, arithmetic, flow] : kLaterEncodings) {
      if ((word & mask) == bits) return {address, 0, kWordSize, flow, arithmetic, slowness};
    }
    // Every instruction is one word long, so an unknown one does not put the decoder out of step.
    const cs_insn* decoded = capstone_.disassemble(address, code);
    if (!decoded) return {.address = address, .size = kWordSize, .slowness = slowness};

    Instruction instruction{address, 0, kWordSize, flow_of(*decoded), arithmetic_of(*decoded), slowness};
    if (instruction.is_direct_jump() || instruction.flow == Flow::kCall)
      instruction.target = last_operand(*decoded).imm;
    return instruction;
  }

  Effect describe(Address address, Bytes code) override {
    const cs_insn* decoded = capstone_.disassemble(address, code);
    if (!decoded) return {};
    Effect effect{.written = written_by(*decoded), .result = result_of(*decoded)};
    const std::string_view mnemonic = decoded->mnemonic;
    if ((mnemonic == "cmp" || mnemonic == "subs") && last_operand(*decoded).type == ARM64_OP_IMM) {
      effect.compared = last_operand(*decoded).imm << last_operand(*decoded).shift.value;
    }
    if (mnemonic == "b.hi" || mnemonic == "b.ls") effect.includes_limit = true;
    if (mnemonic == "b.hs" || mnemonic == "b.lo") effect.includes_limit = false;
    return effect;
  }

  std::string text(Address address, Bytes code) override { return capstone_.text(address, code); }

  size_t direct_call_size() const override { return kWordSize; }

 private:
  Capstone capstone_{CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN};
};

}  // namespace

std::unique_ptr<Decoder> make_aarch64_decoder() { return std::make_unique<Aarch64Decoder>(); }

}  // namespace plumbline::hpcstruct
