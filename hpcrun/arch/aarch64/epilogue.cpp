// Works out a frame's size, and where it keeps x29 and x30, from what its code does on the way to a return.
#include "hpcrun/arch/aarch64/instruction.hpp"
#include "hpcrun/arch/arch.hpp"
#include "hpcrun/arch/code_search.hpp"

namespace plumbline::run::arch {
namespace {

// Where the value that x29 or x30 holds by now was when the search began.
struct Provenance {
  void store(Symbolic to) {
    if (stored_at.base != Symbolic::kUnknown) return;
    stored_at = to;
    stored = place;
  }

  // A store that we passed has not happened yet, so what it would leave there is still elsewhere.
  void load(Symbolic from) {
    const bool is_known = from.base != Symbolic::kUnknown;
    const bool is_below_stack = from.base == Symbolic::kStartSp && from.offset < 0;
    place = is_known && from == stored_at ? stored
            : is_known && !is_below_stack ? std::optional(from)
                                          : std::nullopt;
  }

  bool is_in_register() const { return place == Symbolic{}; }
  bool is_relative_to(Symbolic cfa) const { return is_in_register() || (place && place->base == cfa.base); }

  std::optional<Symbolic> place = Symbolic{};  // None once it is overwritten.
  Symbolic stored_at;
  std::optional<Symbolic> stored;
};

struct StackState {
  Flow execute() {
    const Instruction instruction = Instruction::at(pc, *memory);
    const Flow flow = flow_of(instruction);
    pc += Instruction::kSize;
    if (instruction.is_direct_call() || instruction.is_indirect_call()) link.place.reset();
    follow_arithmetic(instruction);
    follow_transfer(instruction);
    return flow;
  }

  // Running past a call that never returns ends at some other function's return, with x30 overwritten.
  Rule rule() const {
    const bool is_whole = link.is_relative_to(sp) && callers_fp.is_relative_to(sp);
    return is_whole ? rule_at_return(sp, *link.place, *callers_fp.place) : Rule{};
  }

  Flow flow_of(Instruction instruction) const {
    const auto branch = [&](unsigned width) {
      return Flow{Flow::kBranch, pc + instruction.signed_bits(5, width) * Instruction::kSize};
    };
    if (instruction.is(0xFC000000, 0x14000000)) return {Flow::kJump, pc + instruction.jump_distance()};
    if (instruction.is(0xFF000000, 0x54000000)) return branch(19);       // b.cond
    if (instruction.is(0x7E000000, 0x34000000)) return branch(19);       // cbz, cbnz
    if (instruction.is(0x7E000000, 0x36000000)) return branch(14);       // tbz, tbnz
    if (instruction.is(0xFFFFFBFF, 0xD65F0BFF)) return {Flow::kReturn};  // retaa, retab
    if (instruction.is(0xFFFFFC1F, 0xD65F0000)) {                        // ret
      return {instruction.rn() == kReturnAddress ? Flow::kReturn : Flow::kDeadEnd};
    }
    if (instruction.is_indirect_jump()) {
      // Tail calls and stubs go through x16 or x17. Any other may be a switch, which we cannot follow.
      return {instruction.rn() == 16 || instruction.rn() == 17 ? Flow::kReturn : Flow::kDeadEnd};
    }
    const bool traps = instruction.is(0xFFFF0000, 0) || instruction.is(0xFFE0001F, 0xD4200000);  // udf, brk
    return {traps ? Flow::kDeadEnd : Flow::kNext};
  }

  void follow_arithmetic(Instruction instruction) {
    const auto add = [&](int64_t amount) {
      assign(instruction.rd(), value_of(instruction.rn()) + (instruction.bit(30) ? -amount : amount));
    };
    const int64_t half_word_shift = 16 * instruction.bits(21, 2);
    if (instruction.is(0xBF800000, 0x91000000)) {  // add, sub or mov, with a number
      add(instruction.bits(10, 12) << (instruction.bit(22) ? 12 : 0));
    } else if (instruction.is(0xBFE00000, 0x8B200000)) {  // The same with a register, for large frames.
      instruction.rm() == constant_holder ? add(constant << instruction.bits(10, 3))
                                          : assign(instruction.rd(), {});
    } else if (instruction.is(0x7FC00000, 0x52800000)) {  // movz, below 2^32
      constant_holder = instruction.rd();
      constant = instruction.bits(5, 16) << half_word_shift;
    } else if (instruction.is(0x7FC00000, 0x72800000) && instruction.rd() == constant_holder) {  // movk
      constant |= instruction.bits(5, 16) << half_word_shift;
    } else if (instruction.is(0xFFE0F800, 0x04205000)) {  // addvl
      const auto length = static_cast<int64_t>(vector_length());
      assign(instruction.rd(), value_of(instruction.rm()) + instruction.signed_bits(5, 6) * length);
    } else if (instruction.is(0xFF800000, 0x92000000)) {  // and, which aligns the stack
      assign(instruction.rd(), {});
    }
  }

  // Any load or store may step the stack pointer, but only those of whole words can hold x29 or x30.
  void follow_transfer(Instruction instruction) {
    const bool is_vector = instruction.bit(26);
    const int64_t size = instruction.bits(30, 2);
    if (instruction.is(0x3A000000, 0x28000000)) {  // ldp, stp
      const int64_t offset = instruction.signed_bits(15, 7) * (4 << (is_vector ? size : size / 2));
      const Symbolic place = address(instruction.rn(), offset, instruction.bits(23, 2));
      if (is_vector || size != 2) return;
      transfer(instruction.rd(), place, instruction.bit(22));
      transfer(instruction.rt2(), place + 8, instruction.bit(22));
    } else if (instruction.is(0x3B200000, 0x38000000)) {  // ldr, str, with a signed offset
      const Symbolic place =
          address(instruction.rn(), instruction.signed_bits(12, 9), instruction.bits(10, 2));
      if (!is_vector && size == 3 && !instruction.bit(23))
        transfer(instruction.rd(), place, instruction.bit(22));
    } else if (instruction.is(0xFF800000, 0xF9000000)) {  // The same, with a scaled one.
      transfer(instruction.rd(), value_of(instruction.rn()) + instruction.bits(10, 12) * 8,
               instruction.bit(22));
    }
  }

  Symbolic address(unsigned base, int64_t offset, int64_t mode) {
    constexpr int64_t kStepsAfter = 1, kStepsBefore = 3;
    const Symbolic start = value_of(base);
    if (mode == kStepsAfter || mode == kStepsBefore) assign(base, start + offset);
    return mode == kStepsAfter ? start : start + offset;
  }

  void transfer(unsigned reg, Symbolic place, bool is_load) {
    if (reg != kFp && reg != kReturnAddress) return;
    Provenance& provenance = reg == kFp ? callers_fp : link;
    if (!is_load) return provenance.store(place);
    provenance.load(place);
    if (reg == kFp) fp = provenance.is_in_register() ? Symbolic{Symbolic::kStartFp, 0} : Symbolic{};
  }

  Symbolic value_of(unsigned reg) const { return reg == kSp ? sp : reg == kFp ? fp : Symbolic{}; }

  void assign(unsigned reg, Symbolic value) {
    if (reg == kSp) sp = value;
    if (reg == kFp) fp = value;
    if (reg == constant_holder) constant_holder = kRegisterCount;
  }

  uintptr_t pc = 0;
  MemoryReader* memory = nullptr;
  Symbolic sp{Symbolic::kStartSp, 0};
  Symbolic fp{Symbolic::kStartFp, 0};
  Provenance callers_fp;
  Provenance link;
  unsigned constant_holder = kRegisterCount;  // The register that was last given a number,
  int64_t constant = 0;                       // and that number.
};

}  // namespace

Rule rule_from_code(uintptr_t pc, MemoryReader& memory, int& budget) {
  return search_for_return(StackState{pc, &memory}, budget);
}

}  // namespace plumbline::run::arch
