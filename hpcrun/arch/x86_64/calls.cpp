// Recognises the ways into and out of a function.
#include <array>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/arch/x86_64/instruction.hpp"

namespace plumbline::run::arch {
namespace {

constexpr unsigned kCallDirect = 0xE8;
constexpr unsigned kIndirectGroup = 0xFF;
constexpr int kCallIndirect = 2;
constexpr int kJumpIndirect = 4;
constexpr unsigned kEndBranch = 0x0F1E;

uintptr_t target_through_got(const Instruction& instruction, uintptr_t end, MemoryReader& memory) {
  uintptr_t target = 0;
  if (instruction.base == Instruction::kRip) memory.read(end + instruction.displacement, target);
  return target;
}

uintptr_t beyond_plt(uintptr_t target, MemoryReader& memory) {
  uintptr_t stub = target;
  std::optional<Instruction> first = decode(stub, memory);
  if (first && first->opcode == kEndBranch) first = decode(stub += first->length, memory);
  const bool is_stub = first && first->opcode == kIndirectGroup && (first->reg & 7) == kJumpIndirect;
  return is_stub ? target_through_got(*first, stub + first->length, memory) : target;
}

}  // namespace

CallSite call_before(uintptr_t return_address, MemoryReader& memory) {
  // Code cannot be decoded backwards, so each length that a call can have is tried.
  for (const unsigned length : {5, 6, 2, 3, 4, 7}) {
    uint8_t opcode = 0;
    if (!memory.read(return_address - length, opcode) || (opcode != kCallDirect && opcode != kIndirectGroup))
      continue;
    const std::optional<Instruction> call = decode(return_address - length, memory);
    if (!call || call->length != length) continue;
    if (opcode == kCallDirect) {
      const uintptr_t target = return_address + call->immediate;
      if (memory.can_read(target, 1)) return {true, beyond_plt(target, memory)};
    } else if ((call->reg & 7) == kCallIndirect) {
      return {true, target_through_got(*call, return_address, memory)};
    }
  }
  return {};
}

bool is_signal_return(uintptr_t pc, MemoryReader& memory) {
  // mov $SYS_rt_sigreturn, %rax; syscall
  constexpr std::array<uint8_t, 9> kCode = {0x48, 0xC7, 0xC0, 0x0F, 0x00, 0x00, 0x00, 0x0F, 0x05};
  std::array<uint8_t, 9> code{};
  return (memory.read(pc, code) && code == kCode) || (memory.read(pc - 7, code) && code == kCode);
}

SystemCall system_call_in(const ucontext_t& registers) {
  const auto value = [&](int place) { return static_cast<uintptr_t>(registers.uc_mcontext.gregs[place]); };
  return {value(REG_RAX), value(REG_RDI), value(REG_RSI)};
}

long result_of_system_call(const ucontext_t& registers) { return registers.uc_mcontext.gregs[REG_RAX]; }

void fail_system_call(ucontext_t& registers, int error) {
  registers.uc_mcontext.gregs[REG_RAX] = -error;
  registers.uc_mcontext.gregs[REG_RIP] += 2;
}

bool will_restart_system_call(const ucontext_t& registers, MemoryReader& memory) {
  // `syscall` left the address after it in rcx, and the kernel has stepped back over it.
  constexpr uint16_t kSyscall = 0x050F;
  uint16_t code = 0;
  const uintptr_t pc = saved_pc(registers);
  return static_cast<uintptr_t>(registers.uc_mcontext.gregs[REG_RCX]) == pc + 2 && memory.read(pc, code) &&
         code == kSyscall;
}

}  // namespace plumbline::run::arch
