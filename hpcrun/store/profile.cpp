#include "hpcrun/store/profile.hpp"

#include <atomic>

namespace plumbline::run {

bool Profile::open(Store& store, uint32_t number, const measurement::ThreadRecord& thread) {
  *this = {};
  const uint32_t metrics = store.metrics.size();
  const size_t spare =
      metrics * sizeof(measurement::Total) + (1 + store.metrics.time_count()) * sizeof(Snapshot);
  measurement::Chunk* chunk =
      store.file.add(ChunkType::kThread, number, metrics, bytes_of(thread), {}, spare);
  if (!chunk) return false;
  thread_ = reinterpret_cast<measurement::ThreadRecord*>(chunk + 1);
  snapshots_ = reinterpret_cast<Snapshot*>(totals() + metrics);
  number_ = number;
  // Another thread may write a snapshot as soon as the profile is open.
  std::atomic_ref(store_).store(&store, std::memory_order_release);
  return true;
}

void Profile::close() {
  store_ = nullptr;
  index_.release();
}

NodeRef Profile::insert(CallPath path) {
  // A new path mostly differs from a known one in its last few frames, so their hashes are kept.
  constexpr size_t kKept = 8;
  uint64_t hashes[kKept];
  uint64_t hash = kPathSeed;
  for (size_t at = path.size(); at-- > 0;) hashes[at % kKept] = hash = path[at].hash_after(hash);

  NodeRef node{kPathSeed, {}, path.back() == Frame::entry(measurement::Entry::kUnknown)};
  size_t remaining = path.size();
  for (size_t at = 0; at < std::min(kKept, path.size()); ++at) {
    if (const uint64_t id = index_.find(hashes[at])) {
      node = {hashes[at], static_cast<NodeId>(id), node.is_partial};
      remaining = at;
      break;
    }
  }
  while (remaining > 0 && (node = insert(node, path[--remaining]))) continue;
  return node;
}

NodeRef Profile::add_node(const NodeRef& parent, const Frame& frame, uint64_t hash) {
  const bool has_parent = parent || frame.kind == Frame::Kind::kEntry;
  if (!has_parent || !index_.reserve() || !store_->dictionary.write_for(frame, store_->file)) return {};
  measurement::Node* place = nodes_.next(store_->file, number_, node_count_ + 1);
  if (!place) return {};
  publish(place, measurement::Node{parent.id, frame.module, frame.kind, frame.value});
  index_.insert(hash, ++node_count_);
  return {hash, NodeId{node_count_}, parent.is_partial};
}

bool Profile::trace(uint64_t time, const NodeRef& node) {
  if ((time - trace_start_) / 1000 > UINT32_MAX) trace_.end_chunk();
  if (trace_.is_full()) trace_start_ = time;
  measurement::TraceSample* place = trace_.next(store_->file, number_, 0, bytes_of(time));
  if (place) publish(place, {static_cast<uint32_t>((time - trace_start_) / 1000), node.id});
  return place != nullptr;
}

measurement::Visits* Profile::add_visits(RegionId region, uint64_t hash) {
  if (!store_->dictionary.write_for(Frame::region(region), store_->file)) return nullptr;
  return add_record(visits_, hash, {.region = region});
}

void Profile::name_thread(const ThreadName& name) {
  Store* store = store_;
  if (!name_ && store) name_ = store->file.add(ChunkType::kName, number_, 0, {}, {}, sizeof name);
  if (name_) std::ranges::copy(name, reinterpret_cast<char*>(name_ + 1));
}

bool Profile::note_cores(std::span<const uint64_t> allowed, unsigned core) {
  const size_t words = allowed.size();
  if (!cores_) cores_ = store_->file.add(ChunkType::kCores, number_, words, {}, {}, 2 * allowed.size_bytes());
  if (!cores_ || cores_->extra != words) return false;
  uint64_t* seen = std::ranges::copy(allowed, reinterpret_cast<uint64_t*>(cores_ + 1)).out;
  if (core / 64 < words) seen[core / 64] |= uint64_t{1} << core % 64;
  return true;
}

}  // namespace plumbline::run
