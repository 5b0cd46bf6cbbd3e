// arch.hpp says what these are.
#pragma once

#include <elf.h>
#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace plumbline::run::arch {

inline constexpr uint16_t kMachine = EM_X86_64;

// DWARF's numbers.
inline constexpr unsigned kFp = 6;
inline constexpr unsigned kSp = 7;
inline constexpr unsigned kReturnAddress = 16;
inline constexpr unsigned kPc = 16;
inline constexpr unsigned kRegisterCount = 17;

inline constexpr size_t kArgumentRegisters = 6;
inline constexpr uint64_t kPerfRegisterMask = 0xFF01FF;
inline constexpr uint8_t kPerfRegisters[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15};

inline constexpr bool kHasLinkRegister = false;
inline constexpr size_t kRedZone = 128;
inline constexpr size_t kSignalContextOffset = 0;
inline constexpr size_t kSmallestSignalStack = 2048;
inline constexpr bool kTlsIsAboveDescriptor = false;

inline size_t place_of_register(unsigned number) {
  static constexpr uint8_t kPlace[kRegisterCount] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                                     REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                                     REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  return offsetof(ucontext_t, uc_mcontext.gregs) + kPlace[number] * sizeof(uintptr_t);
}

inline uintptr_t without_signature(uintptr_t return_address) { return return_address; }

inline std::optional<uintptr_t> constant_register(uint64_t) { return std::nullopt; }

inline constexpr char kCounterName[] = "tsc";
inline uint64_t read_counter() { return __builtin_ia32_rdtsc(); }

[[gnu::always_inline]] inline void* stack_at_entry() { return __builtin_dwarf_cfa(); }

}  // namespace plumbline::run::arch
