// The slow and general way from a frame to its caller: all registers, and DWARF expressions.
#pragma once

#include <optional>

#include "hpcrun/unwind/row.hpp"

namespace plumbline::run {

class Registers {
 public:
  std::optional<uintptr_t> get(uint64_t number) const {
    if (number >= arch::kRegisterCount) return arch::constant_register(number);
    return known_ >> number & 1 ? std::optional(values_[number]) : std::nullopt;
  }

  void set(unsigned number, std::optional<uintptr_t> value) {
    values_[number] = value.value_or(0);
    known_ = (known_ & ~(uint64_t{1} << number)) | uint64_t{value.has_value()} << number;
  }

  uintptr_t pc = 0;

 private:
  uintptr_t values_[arch::kRegisterCount] = {};
  uint64_t known_ = 0;
};

// Runs an expression, with `first` on its stack if there is one. None if it is damaged, runs too long,
// or needs what is unknown or unreadable.
std::optional<uintptr_t> evaluate(ByteCursor expression, std::optional<uintptr_t> first,
                                  const Registers& registers, MemoryReader& memory);

// None unless the caller's stack pointer and return address can both be had.
std::optional<Registers> caller_of(const Registers& registers, const Row& row, MemoryReader& memory);

}  // namespace plumbline::run
