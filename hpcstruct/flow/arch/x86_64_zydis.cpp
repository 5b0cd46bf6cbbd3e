#include <Zydis/Zydis.h>

#include <array>
#include <bit>

#include "hpcstruct/flow/arch/x86_64.hpp"

namespace plumbline::hpcstruct {
namespace {

std::pair<Arithmetic, Slowness> by_mnemonic(ZydisMnemonic mnemonic) {
  static const auto known = [] {
    std::array<std::pair<Arithmetic, Slowness>, ZYDIS_MNEMONIC_MAX_VALUE + 1> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      const std::string_view name = ZydisMnemonicGetString(static_cast<ZydisMnemonic>(i));
      table[i] = {x86_arithmetic(name), x86_slowness(name)};
    }
    return table;
  }();
  return known[mnemonic];
}

Arithmetic with_width(Arithmetic kind, const ZydisDecodedInstruction& decoded) {
  if (kind != Arithmetic::kPacked128) return kind;

  const ZydisDecodedInstructionRaw& raw = decoded.raw;
  if (decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX && raw.vex.L) return Arithmetic::kPacked256;
  if (decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX) return kind;
  // With a rounding mode, the length bits hold that instead.
  if (raw.evex.L2 || (raw.evex.b && raw.modrm.mod == 3)) return Arithmetic::kPacked512;
  return raw.evex.L ? Arithmetic::kPacked256 : kind;
}

Flow zydis_flow(const ZydisDecodedInstruction& decoded) {
  const bool is_direct = decoded.raw.imm[0].is_relative;
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_CALL: return is_direct ? Flow::kCall : Flow::kIndirectCall;
    case ZYDIS_MNEMONIC_JMP: return is_direct ? Flow::kJump : Flow::kIndirectJump;
    case ZYDIS_MNEMONIC_RET: return Flow::kReturn;
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_INT3: return Flow::kPadding;  // lld fills with breakpoints.
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT: return Flow::kTrap;
    default: return is_direct ? Flow::kBranch : Flow::kNext;
  }
}

Register zydis_register(ZydisRegister name) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15 ? whole - ZYDIS_REGISTER_RAX
                                                                    : kNoRegister;
}

Formula formula_of(const ZydisDecodedOperand& operand, Address next) {
  if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return {.base = zydis_register(operand.reg.value)};
  if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY) return {.constant = operand.imm.value.u};
  const bool is_relative = operand.mem.base == ZYDIS_REGISTER_RIP;
  return {
      .base = zydis_register(operand.mem.base),
      .index = zydis_register(operand.mem.index),
      .shift = static_cast<uint8_t>(operand.mem.scale == 0 ? 0 : std::countr_zero(operand.mem.scale)),
      .constant = operand.mem.disp.value + (is_relative ? next : 0),
      .is_relative = is_relative,
      .load_size = static_cast<uint8_t>(operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN ? 0 : operand.size / 8)};
}

std::optional<Formula> zydis_result(ZydisMnemonic mnemonic, const ZydisDecodedOperand* operands,
                                    Address next) {
  switch (mnemonic) {
    case ZYDIS_MNEMONIC_JMP: return formula_of(operands[0], next);
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_LEA: return formula_of(operands[1], next);
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD: return sign_extended(formula_of(operands[1], next));
    case ZYDIS_MNEMONIC_ADD:
      return added_to(formula_of(operands[0], next).base, formula_of(operands[1], next));
    default: return std::nullopt;
  }
}

class ZydisX86Decoder final : public Decoder {
 public:
  ZydisX86Decoder() {
    ZydisDecoderInit(&full_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    minimal_ = full_;
    ZydisDecoderEnableMode(&minimal_, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
  }

  Instruction decode(Address address, Bytes code) override {
    ZydisDecodedInstruction decoded;
    if (!ZYAN_SUCCESS(
            ZydisDecoderDecodeInstruction(&minimal_, nullptr, code.data(), code.size(), &decoded))) {
      return {.address = address, .size = 1, .flow = Flow::kUnknown};
    }
    const auto [kind, slowness] = by_mnemonic(decoded.mnemonic);
    Instruction instruction{address, 0, decoded.length, zydis_flow(decoded), with_width(kind, decoded),
                            slowness};
    const ZydisDecodedInstructionRaw& raw = decoded.raw;
    if (raw.imm[0].is_relative) {
      instruction.target = instruction.end() + raw.imm[0].value.u;
    } else if (instruction.flow == Flow::kIndirectCall || instruction.flow == Flow::kIndirectJump) {
      const bool is_rip_relative = raw.modrm.mod == 0 && raw.modrm.rm == 5;
      if (is_rip_relative) instruction.target = instruction.end() + raw.disp.value;
    }
    return instruction;
  }

  Effect describe(Address address, Bytes code) override {
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&full_, code.data(), code.size(), &decoded, operands)))
      return {};

    const ZydisMnemonic mnemonic = decoded.mnemonic;
    Effect effect{.result = zydis_result(mnemonic, operands, address + decoded.length)};
    for (const ZydisDecodedOperand& operand : std::span(operands, decoded.operand_count)) {
      if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER || !(operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        continue;
      const Register written = zydis_register(operand.reg.value);
      if (written != kNoRegister) effect.written |= uint64_t{1} << written;
    }
    if ((mnemonic == ZYDIS_MNEMONIC_CMP || mnemonic == ZYDIS_MNEMONIC_SUB) &&
        operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      effect.compared = operands[1].imm.value.u & UINT64_MAX >> (64 - decoded.operand_width);
    }
    if (mnemonic == ZYDIS_MNEMONIC_JNBE || mnemonic == ZYDIS_MNEMONIC_JBE) effect.includes_limit = true;
    if (mnemonic == ZYDIS_MNEMONIC_JNB || mnemonic == ZYDIS_MNEMONIC_JB) effect.includes_limit = false;
    return effect;
  }

  std::string text(Address address, Bytes code) override {
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&full_, code.data(), code.size(), &decoded, operands)))
      return {};
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
    for (const auto off : {ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                           ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING})
      ZydisFormatterSetProperty(&formatter, off, 0);
    char text[256] = {};
    ZydisFormatterFormatInstruction(&formatter, &decoded, operands, decoded.operand_count_visible, text,
                                    sizeof text, address, nullptr);
    return text;
  }

  size_t direct_call_size() const override { return kX86DirectCallSize; }

 private:
  ZydisDecoder full_;
  ZydisDecoder minimal_;  // Twice as fast, and enough for all but jump tables.
};

}  // namespace

std::unique_ptr<Decoder> make_zydis_x86_64_decoder() { return std::make_unique<ZydisX86Decoder>(); }

}  // namespace plumbline::hpcstruct
