// The input is an .eh_frame_hdr and what follows it in memory. The sampler looks up the start of each
// function that the header lists, and an address further in.
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/unwind/registers.hpp"
#include "tests/fuzz/target.hpp"

using namespace plumbline::run;

namespace {

// The middle of a stack whose every slot points there. The sampler may read whatever is mapped, so the
// stack lies amid memory that faults, and not between a sanitizer's red zones.
uintptr_t make_stack() {
  constexpr size_t kSlots = 1 << 14, kGuardSlots = 1 << 29;
  void* const whole = mmap(nullptr, (kSlots + 2 * kGuardSlots) * sizeof(uintptr_t), PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED) std::abort();
  uintptr_t* const stack = static_cast<uintptr_t*>(whole) + kGuardSlots;
  if (mprotect(stack, kSlots * sizeof(uintptr_t), PROT_READ | PROT_WRITE) != 0) std::abort();
  const auto middle = reinterpret_cast<uintptr_t>(stack + kSlots / 2);
  std::fill_n(stack, kSlots, middle);
  return middle;
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr size_t kFirstEntry = 12;
  constexpr size_t kEntries = 8;
  const auto start = reinterpret_cast<uintptr_t>(data);
  const UnwindTables tables{start, ByteCursor({data, size}, start)};

  static const uintptr_t middle = make_stack();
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
