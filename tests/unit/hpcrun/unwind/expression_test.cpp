#include <dwarf.h>

#include <catch2/catch.hpp>

#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/unwind/registers.hpp"

namespace plumbline::run {
namespace {

std::optional<uintptr_t> value_of(const std::vector<uint8_t>& code, uintptr_t first_register = 0) {
  Registers registers;
  registers.set(0, first_register);
  CheckedMemory memory;
  return evaluate(ByteCursor(code), {}, registers, memory);
}

}  // namespace

TEST_CASE("expressions compute as DWARF says") {
  const uintptr_t words[] = {1, 42};
  CHECK(value_of({DW_OP_breg0, 8, DW_OP_deref}, reinterpret_cast<uintptr_t>(words)) == 42U);
  CHECK(value_of({DW_OP_lit1, DW_OP_lit2, DW_OP_lit3, DW_OP_rot, DW_OP_minus, DW_OP_plus}) == 2U);
  // As in a PLT: 8 more from the eleventh byte of each stub on.
  const std::vector<uint8_t> stub = {DW_OP_breg0, 0,        DW_OP_lit15, DW_OP_and,
                                     DW_OP_lit11, DW_OP_ge, DW_OP_lit3,  DW_OP_shl};
  CHECK(value_of(stub, 0x101A) == 0U);
  CHECK(value_of(stub, 0x101B) == 8U);
}

TEST_CASE("an expression that faults, loops or needs an unknown register has no value") {
  CHECK_FALSE(value_of({DW_OP_lit8, DW_OP_deref}));
  CHECK_FALSE(value_of({DW_OP_lit1, DW_OP_lit0, DW_OP_div}));
  CHECK_FALSE(value_of({DW_OP_skip, 0xFD, 0xFF}));
  CHECK_FALSE(value_of({DW_OP_breg1, 0}));
  CHECK_FALSE(value_of({DW_OP_plus}));
}

}  // namespace plumbline::run
