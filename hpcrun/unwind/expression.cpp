// The DWARF stack machine, as far as CFI may use it.
#include <dwarf.h>

#include <utility>

#include "hpcrun/unwind/registers.hpp"

namespace plumbline::run {
namespace {

std::optional<uintptr_t> apply_binary(uint8_t opcode, uintptr_t left, uintptr_t right) {
  const auto signed_left = static_cast<intptr_t>(left);
  const auto signed_right = static_cast<intptr_t>(right);
  switch (opcode) {
    case DW_OP_plus: return left + right;
    case DW_OP_minus: return left - right;
    case DW_OP_mul: return left * right;
    case DW_OP_div:
      if (right == 0) return std::nullopt;
      return signed_right == -1 ? -left : signed_left / signed_right;
    case DW_OP_mod: return right == 0 ? std::nullopt : std::optional(left % right);
    case DW_OP_and: return left & right;
    case DW_OP_or: return left | right;
    case DW_OP_xor: return left ^ right;
    case DW_OP_shl: return right < 64 ? left << right : 0;
    case DW_OP_shr: return right < 64 ? left >> right : 0;
    case DW_OP_shra: return signed_left >> (right < 64 ? right : 63);
    case DW_OP_eq: return left == right;
    case DW_OP_ne: return left != right;
    case DW_OP_lt: return signed_left < signed_right;
    case DW_OP_le: return signed_left <= signed_right;
    case DW_OP_gt: return signed_left > signed_right;
    case DW_OP_ge: return signed_left >= signed_right;
    default: return std::nullopt;
  }
}

// Any fault fails the cursor, which ends the run.
class StackMachine {
 public:
  StackMachine(ByteCursor code, const Registers& registers, MemoryReader& memory)
      : code_(code), registers_(registers), memory_(memory) {}

  std::optional<uintptr_t> run(std::optional<uintptr_t> first) {
    constexpr int kMostSteps = 256;
    if (first) push(first);
    for (int steps = 0; !code_.at_end(); ++steps) {
      if (steps == kMostSteps) return std::nullopt;
      execute(code_.byte());
    }
    const uintptr_t result = pop();
    return code_.ok() ? std::optional(result) : std::nullopt;
  }

 private:
  void execute(uint8_t opcode) {
    if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) return push(opcode - DW_OP_lit0);
    if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31) return push_register(opcode - DW_OP_breg0);
    switch (opcode) {
      case DW_OP_bregx: return push_register(code_.uleb());
      case DW_OP_const1u: return push(code_.byte());
      case DW_OP_const1s: return push(code_.signed_fixed(1));
      case DW_OP_const2u: return push(code_.fixed(2));
      case DW_OP_const2s: return push(code_.signed_fixed(2));
      case DW_OP_const4u: return push(code_.fixed(4));
      case DW_OP_const4s: return push(code_.signed_fixed(4));
      case DW_OP_addr:
      case DW_OP_const8u:
      case DW_OP_const8s: return push(code_.fixed(8));
      case DW_OP_constu: return push(code_.uleb());
      case DW_OP_consts: return push(code_.sleb());

      case DW_OP_dup: return push(from_top(0));
      case DW_OP_over: return push(from_top(1));
      case DW_OP_pick: return push(from_top(code_.byte()));
      case DW_OP_drop: pop(); return;
      case DW_OP_swap: return std::swap(from_top(0), from_top(1));
      case DW_OP_rot: std::swap(from_top(0), from_top(1)); return std::swap(from_top(1), from_top(2));

      case DW_OP_deref: return dereference(sizeof(uintptr_t));
      case DW_OP_deref_size: return dereference(code_.byte());
      case DW_OP_plus_uconst: from_top(0) += code_.uleb(); return;
      case DW_OP_neg: return push(-pop());
      case DW_OP_not: return push(~pop());
      case DW_OP_abs: return push(static_cast<intptr_t>(from_top(0)) < 0 ? -pop() : pop());

      case DW_OP_skip: return jump_if(true);
      case DW_OP_bra: return jump_if(pop() != 0);
      case DW_OP_nop: return;
      default: {
        const uintptr_t right = pop();
        return push(apply_binary(opcode, pop(), right));
      }
    }
  }

  void push(std::optional<uintptr_t> value) {
    if (!value || size_ == std::size(stack_)) return code_.fail();
    stack_[size_++] = *value;
  }

  uintptr_t& from_top(size_t depth) {
    if (depth < size_) return stack_[size_ - 1 - depth];
    code_.fail();
    return stack_[0];
  }

  uintptr_t pop() {
    const uintptr_t value = from_top(0);
    if (size_ > 0) --size_;
    return value;
  }

  void push_register(uint64_t number) {
    const std::optional<uintptr_t> value = registers_.get(number);
    const int64_t offset = code_.sleb();
    push(value ? std::optional(*value + offset) : std::nullopt);
  }

  void dereference(size_t size) {
    const uintptr_t address = pop();
    uintptr_t value = 0;
    if (size == 0 || size > sizeof value || !memory_.read(address, value, size)) return code_.fail();
    push(value);
  }

  void jump_if(bool condition) {
    const int64_t distance = code_.signed_fixed(2);
    if (condition) code_ = code_.at(code_.address() + distance);
  }

  ByteCursor code_;
  const Registers& registers_;
  MemoryReader& memory_;
  uintptr_t stack_[32] = {};
  size_t size_ = 0;
};

}  // namespace

std::optional<uintptr_t> evaluate(ByteCursor expression, std::optional<uintptr_t> first,
                                  const Registers& registers, MemoryReader& memory) {
  return StackMachine(expression, registers, memory).run(first);
}

}  // namespace plumbline::run
