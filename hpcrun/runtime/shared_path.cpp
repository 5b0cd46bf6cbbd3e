#include "hpcrun/runtime/shared_path.hpp"

#include <algorithm>
#include <new>

#include "hpcrun/runtime/label.hpp"

namespace plumbline::run {
namespace {

// Recursive tasks can make as many paths as there are tasks. Late generations get less memory, to leave room
// for the others.
constexpr size_t kMemoryForAll = 12 << 20;
constexpr size_t kMemoryForLateGenerations = 8 << 20;
constexpr uint32_t kEarlyGenerations = 3;
// Each sample follows the whole chain.
constexpr uint32_t kMostGenerations = 128;

std::atomic<const SharedPath*> paths_by_hash[1 << 13];
std::atomic<size_t> memory_in_paths;

bool has_room_under(const SharedPath& outer) {
  return outer.generation < kMostGenerations &&
         memory_in_paths < (outer.generation < kEarlyGenerations ? kMemoryForAll : kMemoryForLateGenerations);
}

const SharedPath* find_or_add(CallPath frames, const SharedPath* outer, bool may_add) {
  uint64_t hash = outer ? outer->hash : 1;
  for (const Frame& frame : frames) hash = frame.hash_after(hash);
  std::atomic<const SharedPath*>& bucket = paths_by_hash[hash % std::size(paths_by_hash)];
  for (const SharedPath* known = bucket; known; known = known->next) {
    if (known->hash == hash) return known;
  }

  const size_t size = sizeof(SharedPath) + frames.size_bytes();
  void* place = may_add ? allocate_forever(size) : nullptr;
  if (!place) return nullptr;
  memory_in_paths += size;
  auto* fresh = new (place) SharedPath{outer, bucket, hash, static_cast<uint32_t>(frames.size()),
                                       outer ? outer->generation + 1 : 1};
  std::ranges::copy(frames, reinterpret_cast<Frame*>(fresh + 1));
  while (!bucket.compare_exchange_weak(fresh->next, fresh)) continue;
  return fresh;
}

}  // namespace

const SharedPath* SharedPath::of(CallPath frames, const SharedPath* outer) {
  if (const SharedPath* path = find_or_add(frames, outer, !outer || has_room_under(*outer))) return path;
  if (!outer) return nullptr;
  const Frame shortened[] = {frames.front(), labels::omitted.frame()};
  return outer->frames().back() == shortened[1] ? outer : find_or_add(shortened, outer, true);
}

}  // namespace plumbline::run
