// The chosen allocations that have not been freed, for all threads. A forked child starts with none.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/intercept/spin_lock.hpp"

namespace plumbline::run::heap {

struct Block {
  uint64_t weight;
  struct Holding* holding;  // Of the call path that allocated it.
};

// Zeros are an empty table. A thread must not use it from two places at once.
class LiveBlocks {
 public:
  // For every `free`: one load, which says no for nearly all.
  bool may_hold(const void* address) {
    return first_in(bucket_of(address)).load(std::memory_order_relaxed) != nullptr;
  }

  // False if there is no memory.
  bool add(const void* address, const Block& block) {
    const size_t bucket = bucket_of(address);
    Shard& shard = shard_of(bucket);
    const std::lock_guard guard(shard.lock);
    Node* node = shard.spare ? std::exchange(shard.spare, shard.spare->next)
                             : static_cast<Node*>(allocate_forever(sizeof(Node)));
    if (!node) return false;
    *node = {address, block, buckets_[bucket]};
    first_in(bucket).store(node, std::memory_order_relaxed);
    return true;
  }

  std::optional<Block> take(const void* address) {
    const size_t bucket = bucket_of(address);
    Shard& shard = shard_of(bucket);
    const std::lock_guard guard(shard.lock);
    Node* previous = nullptr;
    Node* node = buckets_[bucket];
    while (node && node->address != address) previous = std::exchange(node, node->next);
    if (!node) return std::nullopt;
    if (previous) {
      previous->next = node->next;
    } else {
      first_in(bucket).store(node->next, std::memory_order_relaxed);
    }
    node->next = std::exchange(shard.spare, node);
    return node->block;
  }

 private:
  static constexpr size_t kBucketBits = 19;
  static constexpr size_t kShards = 256;

  struct Node {
    const void* address;
    Block block;
    Node* next;
  };

  // It guards some buckets, and keeps the nodes that they have given up.
  struct alignas(64) Shard {
    SpinLock lock;
    Node* spare = nullptr;
  };

  // Neighbours stay neighbours, so that a small heap touches little of the table.
  static size_t bucket_of(const void* address) {
    const auto bits = reinterpret_cast<uintptr_t>(address) >> 4;
    return (bits + (bits >> kBucketBits) * 0x9E37) % (size_t{1} << kBucketBits);
  }
  std::atomic_ref<Node*> first_in(size_t bucket) { return std::atomic_ref(buckets_[bucket]); }
  Shard& shard_of(size_t bucket) { return shards_[bucket / 1024 % kShards]; }

  Node* buckets_[size_t{1} << kBucketBits] = {};
  Shard shards_[kShards];
};

}  // namespace plumbline::run::heap
