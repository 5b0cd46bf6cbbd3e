#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "hpcrun/store/frame.hpp"

namespace plumbline::run {

// The frames of one walk, innermost first. Of a very deep stack it keeps both ends.
// It has no initialisers, so that only as much of its memory is touched as stacks are deep.
struct Backtrace {
  static constexpr size_t kKeptAtEachEnd = 512;
  static constexpr size_t kCapacity = 3 * kKeptAtEachEnd;

  enum class End : uint8_t {
    kLost,
    kRoot,
    kStop,  // At the frame that the walk was asked to stop at.
  };

  void clear() { size = omitted = effort = interruptions = 0; }

  void push(const Frame& frame, uintptr_t sp) {
    if (size == kCapacity) [[unlikely]] {
      omit_middle();
    }
    frames[size] = frame;
    stack_pointers[size++] = sp;
  }

  // For a finished walk, which leaves room. The stack pointers do not move.
  void prepend(const Frame& frame) {
    std::copy_backward(frames, frames + size, frames + size + 1);
    frames[0] = frame;
    ++size;
  }

  void omit_middle() {
    if (size <= 2 * kKeptAtEachEnd) return;
    std::copy(frames + size - kKeptAtEachEnd, frames + size, frames + kKeptAtEachEnd);
    std::copy(stack_pointers + size - kKeptAtEachEnd, stack_pointers + size, stack_pointers + kKeptAtEachEnd);
    omitted += size - 2 * kKeptAtEachEnd;
    size = 2 * kKeptAtEachEnd;
  }

  // Leaves out the middle of a deep stack. True if the frame at kKeptAtEachEnd is now to stand for that.
  bool needs_mark_of_omission() {
    omit_middle();
    return std::exchange(omitted, 0) > 0 && size > kKeptAtEachEnd;
  }

  // Whether the frame at `index` has `address` on its part of the stack. The outermost has no known end.
  bool holds(size_t index, uintptr_t address) const {
    return index + 1 < size && stack_pointers[index] <= address && address < stack_pointers[index + 1];
  }

  void note_interruption(uintptr_t pc) { interrupted_pcs[interruptions++ % std::size(interrupted_pcs)] = pc; }

  // Whether the walk came through a handler of a signal that arrived at `pc`.
  bool was_interrupted_at(uintptr_t pc) const {
    return std::count(interrupted_pcs, interrupted_pcs + std::min(interruptions, std::size(interrupted_pcs)),
                      pc);
  }

  End end;
  size_t size;
  size_t omitted;  // The frames missing after the first kKeptAtEachEnd.
  size_t effort;   // What the walk cost, counted in frames.
  size_t interruptions;
  uintptr_t interrupted_pcs[4];
  Frame frames[kCapacity];
  uintptr_t stack_pointers[kCapacity];
};

}  // namespace plumbline::run
