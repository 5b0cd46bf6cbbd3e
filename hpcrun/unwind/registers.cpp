#include "hpcrun/unwind/registers.hpp"

namespace plumbline::run {
namespace {

std::optional<uintptr_t> load(std::optional<uintptr_t> address, MemoryReader& memory) {
  uintptr_t value = 0;
  return address && memory.read(*address, value) ? std::optional(value) : std::nullopt;
}

std::optional<uintptr_t> cfa_of(const Registers& registers, const Row& row, MemoryReader& memory) {
  if (row.cfa.kind == Row::Location::kIsExpression)
    return evaluate(row.expression(row.cfa), {}, registers, memory);
  const std::optional<uintptr_t> base = registers.get(row.cfa.value);
  if (row.cfa.kind != Row::Location::kInRegister || !base) return std::nullopt;
  return *base + row.cfa_offset;
}

}  // namespace

std::optional<Registers> caller_of(const Registers& registers, const Row& row, MemoryReader& memory) {
  using Location = Row::Location;
  const std::optional<uintptr_t> cfa = cfa_of(registers, row, memory);
  if (!cfa) return std::nullopt;

  const auto recover = [&](unsigned number) -> std::optional<uintptr_t> {
    const Location& location = row.registers[number];
    switch (location.kind) {
      case Location::kUnchanged: return number == arch::kSp ? cfa : registers.get(number);
      case Location::kUndefined: return std::nullopt;
      case Location::kAtOffset: return load(*cfa + location.value, memory);
      case Location::kIsOffset: return *cfa + location.value;
      case Location::kInRegister: return registers.get(location.value);
      case Location::kAtExpression:
        return load(evaluate(row.expression(location), cfa, registers, memory), memory);
      case Location::kIsExpression: return evaluate(row.expression(location), cfa, registers, memory);
    }
    return std::nullopt;
  };

  Registers caller;
  for (unsigned number = 0; number < arch::kRegisterCount; ++number) caller.set(number, recover(number));
  const std::optional<uintptr_t> return_address = caller.get(row.return_column);
  if (!return_address || !caller.get(arch::kSp)) return std::nullopt;
  caller.pc = arch::without_signature(*return_address);
  return caller;
}

}  // namespace plumbline::run
