// Chooses the allocations whose stacks are walked. All of a quiet call site's are; the busier a site gets,
// the fewer, and each then stands for those that were passed over.
//
// Allocations are laid end to end on a line, each as long as its chance of being chosen. There is one random
// point in every unit of the line, and those that are hit are chosen. So nothing is favoured, no period of
// the program's can fool it, and a loop's total is far closer than it would be by tossing a coin for each.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace plumbline::run::heap {

// Allocations of about one size, from one place in the code and at one depth of the stack. Zeros are a site
// that has not been seen. Threads share sites, and may lose each other's updates, which biases nothing.
class CallSite {
 public:
  static constexpr uint32_t kUnit = 1 << 20;

  // The depth tells apart most callers of a function such as strdup. Sites that collide share a rate.
  static size_t index_of(uintptr_t pc, uintptr_t sp, size_t size) {
    return (pc * 0x9E3779B1 >> 16 ^ (sp & 0xF0) << 2 ^ __builtin_clzl(size | 1)) % kCount;
  }
  static constexpr size_t kCount = 1 << 16;

  // Of being chosen, in parts of kUnit.
  uint32_t chance(size_t size) {
    return size >= kHeaviest / 2 ? kUnit
                                 : kUnit - std::atomic_ref(passed_over_).load(std::memory_order_relaxed);
  }

  // After an allocation was chosen. `live_bytes` is what its call path has not freed.
  void adapt(size_t size, uint64_t live_bytes);

 private:
  // No allocation stands for more than this, unless it is that large itself.
  static constexpr uint64_t kHeaviest = 256 << 10;

  uint32_t passed_over_;
  uint32_t chosen_;
  uint64_t most_live_bytes_;
};

// One thread's place on the line.
class Sampler {
 public:
  // False if the allocation is passed over. Otherwise `weigh` must follow.
  bool hits(uint32_t chance) { return chance == CallSite::kUnit || (to_next_point_ -= chance) < 0; }

  // How many allocations it stands for. That can be 0 for a thread's first.
  uint64_t weigh(uint32_t chance);

 private:
  uint32_t random_place();

  int64_t to_next_point_ = 0;
  uint32_t place_in_unit_ = 0;  // Of that point.
  uint64_t random_ = 0;
};

}  // namespace plumbline::run::heap
