#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#include "hpcrun/base/memory.hpp"

namespace plumbline::run {

// What all the indexes of a process take, which is no part of the program's peak memory.
struct IndexMemory {
  void add(uint64_t bytes) {
    const uint64_t sum = now += bytes;
    if (sum < most + (256 << 10)) return;
    if (before_rise) before_rise();
    most = sum;
  }

  std::atomic<uint64_t> now;
  std::atomic<uint64_t> most;
  void (*before_rise)() = nullptr;
};

inline constinit IndexMemory index_memory{};

// One thread's map from 64-bit hashes to words that are not zero. It grows by mapping pages, and so can
// grow in a signal handler.
class HashIndex {
 public:
  // 0 if absent.
  uint64_t find(uint64_t hash) const { return slots_ ? slot_for(hash).value : 0; }

  // Makes room for one more. False when there is no memory.
  bool reserve() { return size_ < capacity_ / 4 * 3 || grow(); }

  // Needs `reserve` first, and `hash` to be absent.
  void insert(uint64_t hash, uint64_t value) {
    slot_for(hash) = {hash, value};
    ++size_;
  }

  // Removes it. 0 if absent.
  uint64_t take(uint64_t hash) {
    const uint64_t value = find(hash);
    if (value == 0) return 0;
    // Later slots move up into the gap, so that no search ends there too soon.
    size_t gap = &slot_for(hash) - slots_;
    for (size_t at = wrap(gap + 1); slots_[at].value != 0; at = wrap(at + 1)) {
      if (wrap(at - slots_[at].hash) >= wrap(at - gap)) slots_[std::exchange(gap, at)] = slots_[at];
    }
    slots_[gap] = {};
    --size_;
    return value;
  }

  void release() {
    unmap_pages(slots_, capacity_ * sizeof(Slot));
    index_memory.now -= capacity_ * sizeof(Slot);
    *this = {};
  }

 private:
  struct Slot {
    uint64_t hash;
    uint64_t value;
  };

  size_t wrap(size_t place) const { return place & (capacity_ - 1); }

  Slot& slot_for(uint64_t hash) const {
    for (size_t at = hash;; ++at) {
      Slot& slot = slots_[wrap(at)];
      if (slot.hash == hash || slot.value == 0) return slot;
    }
  }

  [[gnu::noinline]] bool grow() {
    HashIndex larger;
    larger.capacity_ = std::max(capacity_ * 2, kSmallPage / sizeof(Slot));
    larger.slots_ = static_cast<Slot*>(map_pages(larger.capacity_ * sizeof(Slot)));
    if (!larger.slots_) return false;
    index_memory.add(larger.capacity_ * sizeof(Slot));
    for (const Slot& slot : std::span(slots_, capacity_)) {
      if (slot.value != 0) larger.insert(slot.hash, slot.value);
    }
    release();
    *this = larger;
    return true;
  }

  Slot* slots_ = nullptr;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

}  // namespace plumbline::run
