#pragma once

#include "hpcrun/store/frame.hpp"

namespace plumbline::run {

// A call path that any thread may use, for the life of the process. Its frames follow it in memory.
struct SharedPath {
  // The path that has `frames` under `outer`, which is null if they end with an entry. Equal paths are one
  // object. When the memory set aside is spent, the frames are left out, and the path says so.
  static const SharedPath* of(CallPath frames, const SharedPath* outer);

  CallPath frames() const { return {reinterpret_cast<const Frame*>(this + 1), size}; }

  const SharedPath* outer;
  const SharedPath* next;  // In its bucket.
  uint64_t hash;
  uint32_t size;
  uint32_t generation;  // 1, or one more than that of `outer`.
};

}  // namespace plumbline::run
