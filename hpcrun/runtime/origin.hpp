// Where OpenMP work comes from: the call path that a worker's own frames are put under.
#pragma once

#include <atomic>

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/store/frame.hpp"

namespace plumbline::run {

// A call path that any thread may use, for the life of the process. Its frames follow it in memory.
struct Origin {
  // The path that has `frames` under `outer`, which is null if they end with an entry. Equal paths are
  // shared. When the memory set aside is spent, the frames are left out, and the path says so.
  static const Origin* of(CallPath frames, const Origin* outer);

  CallPath frames() const { return {reinterpret_cast<const Frame*>(this + 1), size}; }

  const Origin* outer;
  const Origin* next;  // With the same hash.
  uint64_t hash;
  uint32_t size;
  uint32_t generation;  // 1, or one more than that of `outer`.
};

struct Team;

// The body of a parallel region or of a task, while a thread runs it.
struct Work {
  uintptr_t address = 0;           // Within the frame of ours that called it; 0 if there is no work.
  Team* team = nullptr;            // For a region,
  const Origin* origin = nullptr;  // or for a task.
};

// A parallel region. Opening one takes no walk: the opener's stack stands still until the region ends, so
// whoever first takes a sample in it walks that stack then. Teams are reused, and never freed.
struct alignas(64) Team {
  static constexpr uintptr_t kClosed = 0;
  static constexpr uintptr_t not_walked(uint64_t serial) { return serial << 1 | 1; }

  std::atomic<uint64_t> serial;  // Counts the regions that this has stood for.
  std::atomic<uintptr_t> state;  // One of the two above, or the address of its Origin.
  Cursor opener;
  Work enclosing;  // What the opener was running.
  uint32_t label;  // The name of the runtime's entry point.
  measurement::Entry entry;
};

}  // namespace plumbline::run
