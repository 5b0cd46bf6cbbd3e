// What each call path holds of the heap: now, and when the heap was at its peak.
#pragma once

#include <mutex>
#include <utility>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/intercept/spin_lock.hpp"
#include "hpcrun/runtime/services.hpp"

namespace plumbline::run::heap {

// That of one call path in one thread.
struct Holding {
  SharedCost leaked;
  SharedCost at_peak;
  uint64_t bytes = 0;
  uint64_t bytes_at_peak = 0;
  bool has_changed = false;  // Since the peak.
  Holding* next_changed = nullptr;
  Holding* next_in_bucket = nullptr;
};

// A new peak updates only the holdings that have changed since the last. So the file is right at all times,
// and each allocation pays for at most one update.
//
// Zeros are an empty table. A thread must not use it from two places at once.
class Holdings {
 public:
  // Null if there is no memory.
  Holding* find(SharedCost leaked, SharedCost at_peak) {
    const std::lock_guard guard(lock_);
    Holding*& first = buckets_[leaked.hash() % std::size(buckets_)];
    for (Holding* known = first; known; known = known->next_in_bucket) {
      if (known->leaked == leaked) return known;
    }
    void* memory = allocate_forever(sizeof(Holding));
    return memory
               ? first = new (memory) Holding{.leaked = leaked, .at_peak = at_peak, .next_in_bucket = first}
               : nullptr;
  }

  void change(Holding& holding, int64_t bytes) {
    const std::lock_guard guard(lock_);
    holding.bytes += bytes;
    holding.leaked.change(bytes);
    if (!std::exchange(holding.has_changed, true)) holding.next_changed = std::exchange(changed_, &holding);
    plumbline_services.note_heap(bytes_ += bytes);
    if (bytes_ <= peak_) return;
    peak_ = bytes_;
    for (; changed_; changed_ = changed_->next_changed) {
      changed_->has_changed = false;
      changed_->at_peak.change(changed_->bytes - std::exchange(changed_->bytes_at_peak, changed_->bytes));
    }
  }

 private:
  SpinLock lock_;
  uint64_t bytes_ = 0;
  uint64_t peak_ = 0;
  Holding* changed_ = nullptr;
  Holding* buckets_[1 << 14] = {};
};

}  // namespace plumbline::run::heap
