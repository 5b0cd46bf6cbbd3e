// Reads the way out of a frame from the code, at every instruction of libc, and compares with its CFI.
// Prints how often the two are identical, only equivalent, or at odds, and how often the code tells nothing.
#include <link.h>

#include <cstdio>
#include <cstring>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/unwind/row.hpp"

using namespace plumbline::run;

// In a prologue or an epilogue, a value is both in its register and on the stack, and either of sp and fp
// leads to the caller.
static bool agree(const Rule& one, const Rule& other) {
  const auto can_be_same = [](int32_t a, int32_t b) { return a == b || a == 0 || b == 0; };
  return (one.kind != other.kind || one.cfa_offset == other.cfa_offset) &&
         can_be_same(one.return_offset, other.return_offset) && can_be_same(one.fp_offset, other.fp_offset);
}

static int compare(dl_phdr_info* object, size_t, void*) {
  if (!std::strstr(object->dlpi_name, "libc.so")) return 0;
  UnwindTables tables;
  Range code;
  for (int index = 0; index < object->dlpi_phnum; ++index) {
    const Elf64_Phdr& segment = object->dlpi_phdr[index];
    const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) tables.header = start;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X)) code = {start, start + segment.p_memsz};
  }
  tables.bytes =
      ByteCursor({reinterpret_cast<const uint8_t*>(code.start), code.end - code.start}, code.start);
  CheckedMemory memory;
  memory.trust(code);
  long same = 0, equivalent = 0, different = 0, unknown = 0;
  for (uintptr_t pc = code.start; pc < code.end; pc += 4) {
    const std::optional<Row> row = find_row(tables, pc);
    const Rule truth = row ? reduce(*row) : Rule{};
    if (truth.kind != Rule::Kind::kFromSp && truth.kind != Rule::Kind::kFromFp) continue;
    int budget = 2000;
    Rule guess = arch::rule_from_code(pc, memory, budget);
    guess.is_guess = false;
    ++(guess.kind == Rule::Kind::kUnknown ? unknown
       : guess == truth                   ? same
       : agree(guess, truth)              ? equivalent
                                          : different);
  }
  return std::printf("%ld %ld %ld %ld\n", same, equivalent, different, unknown);
}

int main() { dl_iterate_phdr(compare, nullptr); }
