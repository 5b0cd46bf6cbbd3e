// Recognises the ways into and out of a function.
#include "hpcrun/arch/aarch64/instruction.hpp"
#include "hpcrun/arch/arch.hpp"

namespace plumbline::run::arch {
namespace {

constexpr unsigned kStep = Instruction::kSize;

// Linkers put two kinds of stub in a call's way, both of which work in x16 and x17: the PLT's, and a
// veneer where the target is out of a call's reach. A veneer may lead to the PLT.
uintptr_t beyond_stubs(uintptr_t target, MemoryReader& memory) {
  constexpr uint32_t kLandingPad = 0xD503245F;  // bti c
  constexpr int kMostStubs = 2;
  for (int count = 0; count < kMostStubs; ++count) {
    const uintptr_t stub = target + (Instruction::at(target, memory).word == kLandingPad ? kStep : 0);
    const Instruction first = Instruction::at(stub, memory);
    const Instruction second = Instruction::at(stub + kStep, memory);
    if (first.is(0xFF00001F, 0x58000010)) return 0;  // ldr x16, literal: a veneer that reaches further still
    if (!first.is(0x9F00001F, 0x90000010)) break;    // adrp x16
    const uintptr_t page =
        round_down(stub, kSmallPage) + (first.signed_bits(5, 19) * 4 + first.bits(29, 2)) * kSmallPage;
    if (second.is(0xFFC003FF, 0xF9400211)) {  // ldr x17, [x16, #offset]
      return memory.read(page + second.bits(10, 12) * sizeof target, target) ? without_signature(target) : 0;
    }
    if (!second.is(0xFFC003FF, 0x91000210)) break;  // add x16, x16, #offset
    target = page + second.bits(10, 12);
  }
  return target;
}

}  // namespace

CallSite call_before(uintptr_t return_address, MemoryReader& memory) {
  const uintptr_t address = return_address - kStep;
  const Instruction call = Instruction::at(address, memory);
  if (!call.is_direct_call()) return {call.is_indirect_call()};
  const uintptr_t target = address + call.jump_distance();
  return memory.can_read(target, kStep) ? CallSite{true, beyond_stubs(target, memory)} : CallSite{};
}

bool is_signal_return(uintptr_t pc, MemoryReader& memory) {
  constexpr uint32_t kLoadNumber = 0xD2800008 | SYS_rt_sigreturn << 5;  // mov x8, #SYS_rt_sigreturn
  const uint32_t word = Instruction::at(pc, memory).word;
  if (word == Instruction::kSystemCall) return Instruction::at(pc - kStep, memory).word == kLoadNumber;
  return word == kLoadNumber && Instruction::at(pc + kStep, memory).word == Instruction::kSystemCall;
}

SystemCall system_call_in(const ucontext_t& registers) {
  return {saved_register(registers, 8), saved_register(registers, 0), saved_register(registers, 1)};
}

long result_of_system_call(const ucontext_t& registers) {
  return static_cast<long>(saved_register(registers, 0));
}

void fail_system_call(ucontext_t& registers, int error) {
  registers.uc_mcontext.regs[0] = -error;
  registers.uc_mcontext.pc += kStep;
}

bool will_restart_system_call(const ucontext_t& registers, MemoryReader& memory) {
  // The kernel has stepped back to the `svc`, and leaves no other sign. A signal that happens to arrive
  // just before one looks the same, but is rare.
  return Instruction::at(saved_pc(registers), memory).word == Instruction::kSystemCall;
}

}  // namespace plumbline::run::arch
