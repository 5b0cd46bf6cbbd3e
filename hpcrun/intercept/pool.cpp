#include "hpcrun/intercept/pool.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/intercept/spin_lock.hpp"

namespace plumbline::run {
namespace {

struct FreeList {
  SpinLock lock;
  void* first = nullptr;  // Each block begins with the address of the next.
};

// For blocks of each power of two.
constinit FreeList free_lists[64];

size_t power_for(size_t size) { return std::bit_width(std::max(size, sizeof(void*)) - 1); }

void* reuse(FreeList& list) {
  const std::lock_guard guard(list.lock);
  return list.first ? std::exchange(list.first, *static_cast<void**>(list.first)) : nullptr;
}

}  // namespace

void* allocate(size_t size) {
  void* block = reuse(free_lists[power_for(size)]);
  return block ? std::memset(block, 0, size) : allocate_forever(size_t{1} << power_for(size));
}

void deallocate(void* block, size_t size) {
  FreeList& list = free_lists[power_for(size)];
  const std::lock_guard guard(list.lock);
  *static_cast<void**>(block) = std::exchange(list.first, block);
}

}  // namespace plumbline::run
