#include <algorithm>
#include <bit>

#include "hpcstruct/flow/arch/capstone.hpp"
#include "hpcstruct/flow/arch/x86_64.hpp"

namespace plumbline::hpcstruct {
namespace {

std::span<const cs_x86_op> operands_of(const cs_insn& decoded) {
  return {decoded.detail->x86.operands, decoded.detail->x86.op_count};
}

Arithmetic capstone_arithmetic(const cs_insn& decoded) {
  const Arithmetic kind = x86_arithmetic(decoded.mnemonic);
  if (kind != Arithmetic::kPacked128) return kind;
  const uint8_t bytes = decoded.detail->x86.operands[0].size;
  return bytes == 64 ? Arithmetic::kPacked512 : bytes == 32 ? Arithmetic::kPacked256 : kind;
}

Flow capstone_flow(const cs_insn& decoded) {
  const cs_detail& detail = *decoded.detail;
  const bool is_direct = detail.x86.op_count == 1 && detail.x86.operands[0].type == X86_OP_IMM;
  switch (decoded.id) {
    case X86_INS_CALL: return is_direct ? Flow::kCall : Flow::kIndirectCall;
    case X86_INS_JMP: return is_direct ? Flow::kJump : Flow::kIndirectJump;
    case X86_INS_RET: return Flow::kReturn;
    case X86_INS_NOP:
    case X86_INS_INT3: return Flow::kPadding;
    case X86_INS_UD2:
    case X86_INS_HLT: return Flow::kTrap;
    default: {
      const bool branches =
          std::count(detail.groups, detail.groups + detail.groups_count, CS_GRP_BRANCH_RELATIVE) > 0;
      return is_direct && branches ? Flow::kBranch : Flow::kNext;
    }
  }
}

Register capstone_register(x86_reg name) {
  constexpr x86_reg kFirstEight[][4] = {{X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
                                        {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
                                        {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
                                        {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
                                        {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
                                        {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
                                        {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
                                        {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL}};
  for (Register number = 0; number < 8; ++number) {
    if (std::ranges::count(kFirstEight[number], name) > 0) return number;
  }
  for (const x86_reg eighth : {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B}) {
    if (name >= eighth && name < eighth + 8) return 8 + (name - eighth);
  }
  return kNoRegister;
}

Formula capstone_formula(const cs_insn& decoded, size_t number) {
  const cs_x86_op& operand = decoded.detail->x86.operands[number];
  if (operand.type == X86_OP_REG) return {.base = capstone_register(operand.reg)};
  if (operand.type != X86_OP_MEM) return {.constant = static_cast<uint64_t>(operand.imm)};
  const bool is_relative = operand.mem.base == X86_REG_RIP;
  return {.base = capstone_register(operand.mem.base),
          .index = capstone_register(operand.mem.index),
          .shift = static_cast<uint8_t>(std::countr_zero(static_cast<unsigned>(operand.mem.scale))),
          .constant = operand.mem.disp + (is_relative ? decoded.address + decoded.size : 0),
          .is_relative = is_relative,
          .load_size = decoded.id == X86_INS_LEA ? uint8_t{0} : operand.size};
}

std::optional<Formula> capstone_result(const cs_insn& decoded) {
  switch (decoded.id) {
    case X86_INS_JMP: return capstone_formula(decoded, 0);
    case X86_INS_MOV:
    case X86_INS_MOVABS:
    case X86_INS_MOVZX:
    case X86_INS_LEA: return capstone_formula(decoded, 1);
    case X86_INS_CDQE: return sign_extended({.base = capstone_register(X86_REG_EAX)});
    case X86_INS_MOVSX:
    case X86_INS_MOVSXD: return sign_extended(capstone_formula(decoded, 1));
    case X86_INS_ADD: return added_to(capstone_formula(decoded, 0).base, capstone_formula(decoded, 1));
    default: return std::nullopt;
  }
}

class CapstoneX86Decoder final : public Decoder {
 public:
  Instruction decode(Address address, Bytes code) override {
    const cs_insn* decoded = capstone_.disassemble(address, code);
    if (!decoded) return {.address = address, .size = 1, .flow = Flow::kUnknown};

    Instruction instruction{address,
                            0,
                            static_cast<uint8_t>(decoded->size),
                            capstone_flow(*decoded),
                            capstone_arithmetic(*decoded),
                            x86_slowness(decoded->mnemonic)};
    if (instruction.is_call() || instruction.is_direct_jump() || instruction.flow == Flow::kIndirectJump) {
      const Formula target = capstone_formula(*decoded, 0);
      if (target.load_size == 0 || target.is_relative) instruction.target = target.constant;
    }
    return instruction;
  }

  Effect describe(Address address, Bytes code) override {
    const cs_insn* decoded = capstone_.disassemble(address, code);
    if (!decoded) return {};

    Effect effect{.result = capstone_result(*decoded)};
    const auto note_written = [&](unsigned name) {
      const Register written = capstone_register(static_cast<x86_reg>(name));
      if (written != kNoRegister) effect.written |= uint64_t{1} << written;
    };
    std::for_each_n(decoded->detail->regs_write, decoded->detail->regs_write_count, note_written);
    const std::span<const cs_x86_op> operands = operands_of(*decoded);
    const unsigned id = decoded->id;
    for (const cs_x86_op& operand : operands) {
      // Capstone 4 takes some tests for writes.
      if (operand.type == X86_OP_REG && (operand.access & CS_AC_WRITE) && id != X86_INS_TEST)
        note_written(operand.reg);
    }
    if ((id == X86_INS_CMP || id == X86_INS_SUB) && operands.size() == 2 && operands[1].type == X86_OP_IMM) {
      effect.compared = operands[1].imm & UINT64_MAX >> ((64 - 8 * operands[0].size) & 63);
    }
    if (id == X86_INS_JA || id == X86_INS_JBE) effect.includes_limit = true;
    if (id == X86_INS_JAE || id == X86_INS_JB) effect.includes_limit = false;
    return effect;
  }

  std::string text(Address address, Bytes code) override {
    // That syntax also turns the operands round, so it needs a handle of its own.
    if (!for_text_) for_text_.emplace(CS_ARCH_X86, CS_MODE_64, CS_OPT_SYNTAX_ATT);
    return for_text_->text(address, code);
  }

  size_t direct_call_size() const override { return kX86DirectCallSize; }

 private:
  Capstone capstone_{CS_ARCH_X86, CS_MODE_64};
  std::optional<Capstone> for_text_;
};

}  // namespace

std::unique_ptr<Decoder> make_capstone_x86_64_decoder() { return std::make_unique<CapstoneX86Decoder>(); }

}  // namespace plumbline::hpcstruct
