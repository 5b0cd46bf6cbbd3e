// The input is an .eh_frame_hdr and what follows it in memory. The sampler looks up the start of each
// function that the header lists, and an address further in.
#include <algorithm>
#include <cstring>

#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/unwind/registers.hpp"
#include "tests/fuzz/target.hpp"

using namespace plumbline::run;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr size_t kFirstEntry = 12;
  constexpr size_t kEntries = 8;
  const auto start = reinterpret_cast<uintptr_t>(data);
  const UnwindTables tables{start, ByteCursor({data, size}, start)};

  // Every register and every slot of this stack points into it.
  static uintptr_t stack[1024];
  const auto middle = reinterpret_cast<uintptr_t>(&stack[512]);
  std::fill(std::begin(stack), std::end(stack), middle);
  Registers registers;
  for (unsigned number = 0; number < arch::kRegisterCount; ++number) registers.set(number, middle);

  for (size_t at = kFirstEntry; at + 8 <= std::min(size, kFirstEntry + 8 * kEntries); at += 8) {
    int32_t function = 0;
    std::memcpy(&function, data + at, sizeof function);
    for (const int offset : {0, 24}) {
      const std::optional<Row> row = find_row(tables, start + function + offset);
      if (!row) continue;
      reduce(*row);
      CheckedMemory memory;
      caller_of(registers, *row, memory);
    }
  }
  return 0;
}
