#pragma once

#include <bit>
#include <mutex>

#include "hpcrun/intercept/spin_lock.hpp"
#include "hpcrun/store/hash_index.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {

// Maps handles to 64-bit integers or pointers. A key or value of 0 is not kept. Any thread may use it.
template <typename Value>
class HandleMap {
 public:
  Value find(uint64_t key) {
    const std::lock_guard guard(lock_);
    return std::bit_cast<Value>(index_.find(hash_of(key)));
  }

  // Returns the value that the map does not hold: the one before, or else, without memory, the new one.
  Value exchange(uint64_t key, Value value) {
    const std::lock_guard guard(lock_);
    if (key == 0 || !index_.reserve()) return value;
    const uint64_t before = index_.take(hash_of(key));
    if (value) index_.insert(hash_of(key), std::bit_cast<uint64_t>(value));
    return std::bit_cast<Value>(before);
  }

  // Adds the value only if the key has none, and returns the one that it then has.
  Value emplace(uint64_t key, Value value) {
    const std::lock_guard guard(lock_);
    if (key == 0 || !index_.reserve()) return {};
    if (const uint64_t known = index_.find(hash_of(key))) return std::bit_cast<Value>(known);
    if (value) index_.insert(hash_of(key), std::bit_cast<uint64_t>(value));
    return value;
  }

  Value take(uint64_t key) {
    const std::lock_guard guard(lock_);
    return std::bit_cast<Value>(index_.take(hash_of(key)));
  }

 private:
  // No two keys have the same.
  static uint64_t hash_of(uint64_t key) { return hash_combine(key, 0); }

  SpinLock lock_;
  HashIndex index_;
};

}  // namespace plumbline::run
