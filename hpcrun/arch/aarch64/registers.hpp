// arch.hpp says what these are.
#pragma once

#include <elf.h>
#include <sys/auxv.h>
#include <ucontext.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace plumbline::run::arch {

inline constexpr uint16_t kMachine = EM_AARCH64;

// DWARF's numbers, which are also those in instructions.
inline constexpr unsigned kFp = 29;
inline constexpr unsigned kReturnAddress = 30;
inline constexpr unsigned kSp = 31;
inline constexpr unsigned kPc = 32;
inline constexpr unsigned kRegisterCount = 32;

inline constexpr size_t kArgumentRegisters = 8;
inline constexpr uint64_t kPerfRegisterMask = (uint64_t{1} << 33) - 1;
inline constexpr uint8_t kPerfRegisters[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                             11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                             22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

inline constexpr bool kHasLinkRegister = true;
inline constexpr size_t kRedZone = 0;
inline constexpr size_t kSignalContextOffset = sizeof(siginfo_t);
inline constexpr size_t kSmallestSignalStack = 5120;
inline constexpr bool kTlsIsAboveDescriptor = true;

// The stack pointer and the pc follow x30.
inline size_t place_of_register(unsigned number) {
  return offsetof(ucontext_t, uc_mcontext.regs) + number * sizeof(uintptr_t);
}

// The bytes in an SVE register, or 0.
inline uintptr_t vector_length() {
  if (!(getauxval(AT_HWCAP) & HWCAP_SVE)) return 0;
  register uintptr_t x0 asm("x0");
  asm volatile(".inst 0x04BF5020" : "=r"(x0));  // rdvl x0, #1
  return x0;
}

// The size of a frame that holds SVE vectors is given in terms of VG, their length in words.
inline std::optional<uintptr_t> constant_register(uint64_t number) {
  constexpr unsigned kVg = 46;
  return number == kVg ? std::optional(vector_length() / sizeof(uint64_t)) : std::nullopt;
}

// Pointer authentication signs return addresses in their high bits.
inline uintptr_t without_signature(uintptr_t return_address) {
  register uintptr_t x30 asm("x30") = return_address;
  asm("hint #7" : "+r"(x30));  // xpaclri, which older processors take for a nop
  return x30;
}

inline constexpr char kCounterName[] = "arch_sys_counter";
inline uint64_t read_counter() {
  uint64_t count = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
}

[[gnu::always_inline]] inline void* stack_at_entry() {
#ifdef __clang__
  return __builtin_sponentry();  // Its __builtin_dwarf_cfa gives the frame pointer.
#else
  return __builtin_dwarf_cfa();
#endif
}

}  // namespace plumbline::run::arch
