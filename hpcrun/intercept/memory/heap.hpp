// What the allocator's wrappers do around its calls. The common cases are inline, and take a few
// instructions.
#pragma once

#include <utility>

#include "hpcrun/intercept/memory/holdings.hpp"
#include "hpcrun/intercept/memory/live_blocks.hpp"
#include "hpcrun/intercept/memory/sampling.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::heap {

// In pages of their own, which a forked child gets as zeros: its parent's blocks are not its leaks.
struct alignas(1 << 16) ProcessState {
  LiveBlocks blocks;
  CallSite sites[CallSite::kCount] = {};
  Holdings holdings;
};

struct ThreadState {
  Sampler sampler;
  bool is_allocating = false;
  bool is_in_table = false;
  bool is_in_profiler = false;
};

[[gnu::visibility("hidden")]] extern constinit ProcessState of_process;
[[gnu::visibility("hidden")]] extern constinit thread_local ThreadState of_thread;

void record(const void* address, size_t size, CallSite& site, uint32_t chance, Label& label,
            const Cursor& caller);

// Takes a block off the leaks, or puts it back.
std::optional<Block> release(const void* address);
void retain(const void* address, const Block& block);

// Returns what `allocate` does. One allocating function often calls another, as `new` calls `malloc`, and
// then only the outer counts. If that throws, allocating the exception has cleared the mark.
template <typename Allocate>
[[gnu::always_inline]] inline void* allocated(Label& label, size_t size, const Allocate& allocate) {
  const bool is_nested = std::exchange(of_thread.is_allocating, true);
  void* address = allocate();
  of_thread.is_allocating = false;
  if (is_nested || !address) [[unlikely]] {
    return address;
  }
  CallSite& site =
      of_process.sites[CallSite::index_of(reinterpret_cast<uintptr_t>(__builtin_return_address(0)),
                                          reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()), size)];
  const uint32_t chance = site.chance(size);
  if (of_thread.sampler.hits(chance)) [[unlikely]] {
    record(address, size, site, chance, label, Cursor::caller());
  }
  return address;
}

// Before the allocator has it back, and so may give it to another thread.
[[gnu::always_inline]] inline std::optional<Block> freed(const void* address) {
  if (of_process.blocks.may_hold(address)) [[unlikely]] {
    return release(address);
  }
  return std::nullopt;
}

template <typename Resize>
[[gnu::always_inline]] inline void* resized(Label& label, void* old, size_t size, const Resize& resize) {
  const std::optional<Block> block = freed(old);
  void* address = allocated(label, size, resize);
  // On failure the old block stays; but with a size of 0, null means that it was freed.
  if (!address && size != 0 && block) retain(old, *block);
  return address;
}

}  // namespace plumbline::run::heap
