#pragma once

#include <cstdint>
#include <mutex>
#include <utility>

#include "hpcrun/intercept/mpi/pool.hpp"
#include "hpcrun/intercept/spin_lock.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run::mpi {

// Maps handles to integers or pointers. Neither a key nor a value may be 0. Any thread may use it.
template <typename Value>
class HandleMap {
 public:
  Value find(uint64_t key) {
    const std::lock_guard guard(lock_);
    return size_ > 0 ? slots_[place_of(key)].value : Value{};
  }

  // Returns the value that the map does not hold: the one before, or else, without memory, the new one.
  Value exchange(uint64_t key, Value value) {
    const std::lock_guard guard(lock_);
    return key != 0 && make_room() ? std::exchange(slot_for(key).value, value) : value;
  }

  // Adds the value only if the key has none, and returns the one that it then has.
  Value emplace(uint64_t key, Value value) {
    const std::lock_guard guard(lock_);
    if (key == 0 || !make_room()) return {};
    Slot& slot = slot_for(key);
    if (!slot.value) slot.value = value;
    return slot.value;
  }

  Value take(uint64_t key) {
    const std::lock_guard guard(lock_);
    if (size_ == 0) return {};
    const size_t place = place_of(key);
    const Slot slot = slots_[place];
    if (slot.key != 0) erase(place);
    return slot.value;
  }

 private:
  struct Slot {
    uint64_t key;
    Value value;
  };

  size_t wrap(size_t place) const { return place & (capacity_ - 1); }
  size_t home_of(uint64_t key) const { return wrap(hash_combine(key, 0)); }

  size_t place_of(uint64_t key) const {
    size_t place = home_of(key);
    while (slots_[place].key != key && slots_[place].key != 0) place = wrap(place + 1);
    return place;
  }

  Slot& slot_for(uint64_t key) {
    Slot& slot = slots_[place_of(key)];
    size_ += slot.key == 0;
    slot.key = key;
    return slot;
  }

  // Later keys move up into the gap, so that no search ends there too soon.
  void erase(size_t gap) {
    for (size_t at = wrap(gap + 1); slots_[at].key != 0; at = wrap(at + 1)) {
      if (wrap(at - home_of(slots_[at].key)) >= wrap(at - gap)) slots_[std::exchange(gap, at)] = slots_[at];
    }
    slots_[gap] = {};
    --size_;
  }

  bool make_room() {
    if (size_ < capacity_ / 2) return true;
    const size_t larger = capacity_ ? 2 * capacity_ : 64;
    auto* fresh = static_cast<Slot*>(allocate(larger * sizeof(Slot)));
    if (!fresh) return false;
    Slot* old = std::exchange(slots_, fresh);
    const size_t old_capacity = std::exchange(capacity_, larger);
    for (size_t at = 0; at < old_capacity; ++at) {
      if (old[at].key != 0) slots_[place_of(old[at].key)] = old[at];
    }
    if (old) deallocate(old, old_capacity * sizeof(Slot));
    return true;
  }

  SpinLock lock_;
  Slot* slots_ = nullptr;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

}  // namespace plumbline::run::mpi
