// Works out a frame's size and its saved rbp from what its code does on the way to a return.
#include "hpcrun/arch/arch.hpp"
#include "hpcrun/arch/code_search.hpp"
#include "hpcrun/arch/x86_64/instruction.hpp"

namespace plumbline::run::arch {
namespace {

constexpr int kRsp = Instruction::kRsp;
constexpr int kRbp = Instruction::kRbp;

struct StackState {
  Flow execute() {
    const std::optional<Instruction> decoded = decode(pc, *memory);
    if (!decoded) return {Flow::kDeadEnd};
    pc += decoded->length;
    move_stack(*decoded);
    return flow_of(*decoded);
  }

  Rule rule() const { return rule_at_return(sp + 8, sp, fp_place); }

  Flow flow_of(const Instruction& instruction) const {
    const unsigned opcode = instruction.opcode;
    const uintptr_t target = pc + instruction.immediate;
    if ((opcode & 0xFFF0) == 0x70 || (opcode & 0xFFF0) == 0x0F80 || (opcode & 0xFFFC) == 0xE0) {
      return {Flow::kBranch, target};
    }
    switch (opcode) {
      case 0xE9:
      case 0xEB: return {Flow::kJump, target};
      case 0xC2:
      case 0xC3: return {Flow::kReturn};
      case 0x00:  // Zeros are padding far more often than they are an `add`.
      case 0xCC:
      case 0xF4:
      case 0x0F0B: return {Flow::kDeadEnd};
      case 0xFF:
        // A jump through the GOT is a tail call. Any other may be a switch, which we cannot follow.
        if ((instruction.reg & 7) != 4) return {Flow::kNext};
        return {instruction.base == Instruction::kRip ? Flow::kReturn : Flow::kDeadEnd};
      default: return {Flow::kNext};
    }
  }

  void move_stack(const Instruction& instruction) {
    const unsigned opcode = instruction.opcode;
    const unsigned operation = instruction.reg & 7;
    if ((opcode & 0xFFF8) == 0x50) return push(instruction.reg);
    if ((opcode & 0xFFF8) == 0x58) return pop(instruction.reg);
    switch (opcode) {
      case 0x68:
      case 0x6A:
      case 0x9C: return push(Instruction::kNone);
      case 0x8F:
      case 0x9D: return pop(Instruction::kNone);
      case 0xFF: return operation == 6 ? push(Instruction::kNone) : void();
      case 0xC9:  // leave
        sp = fp;
        return pop(kRbp);
      case 0x89: return assign(instruction.rm, value_of(instruction.reg));
      case 0x8B:
        if (instruction.reg == kRbp && instruction.base == kRsp)
          return load_fp(sp + instruction.displacement);
        return assign(instruction.reg, value_of(instruction.rm));
      case 0x8D: return assign(instruction.reg, value_of(instruction.base) + instruction.displacement);
      case 0x81:
      case 0x83:
        if (operation == 0) return assign(instruction.rm, value_of(instruction.rm) + instruction.immediate);
        if (operation == 5) return assign(instruction.rm, value_of(instruction.rm) + -instruction.immediate);
        return operation == 7 ? void() : assign(instruction.rm, {});
      case 0x01:
      case 0x21:
      case 0x29: return assign(instruction.rm, {});
      case 0x03:
      case 0x23:
      case 0x2B: return assign(instruction.reg, {});
    }
  }

  Symbolic value_of(int reg) const { return reg == kRsp ? sp : reg == kRbp ? fp : Symbolic{}; }

  void assign(int reg, Symbolic value) {
    if (reg == kRsp) sp = value;
    if (reg == kRbp) fp = value;
  }

  void push(int reg) {
    sp = sp + -8;
    if (reg == kRbp && fp == Symbolic{Symbolic::kStartFp, 0}) pushed_fp = sp;
  }

  void pop(int reg) {
    if (reg == kRbp) load_fp(sp);
    sp = reg == kRsp ? Symbolic{} : sp + 8;
  }

  void load_fp(Symbolic place) {
    // A push that we passed has not happened yet, and the value is still in the register.
    const bool is_still_in_register = place.base != Symbolic::kUnknown && place == pushed_fp;
    fp = is_still_in_register ? Symbolic{Symbolic::kStartFp, 0} : Symbolic{};
    fp_place = is_still_in_register ? Symbolic{} : place;
  }

  uintptr_t pc = 0;
  MemoryReader* memory = nullptr;
  Symbolic sp{Symbolic::kStartSp, 0};
  Symbolic fp{Symbolic::kStartFp, 0};
  Symbolic fp_place;
  Symbolic pushed_fp;
};

}  // namespace

Rule rule_from_code(uintptr_t pc, MemoryReader& memory, int& budget) {
  return search_for_return(StackState{pc, &memory}, budget);
}

}  // namespace plumbline::run::arch
