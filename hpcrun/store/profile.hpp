#pragma once

#include "hpcrun/store/dictionary.hpp"
#include "hpcrun/store/event_log.hpp"
#include "hpcrun/store/hash_index.hpp"
#include "hpcrun/store/metric_table.hpp"
#include "hpcrun/store/record_log.hpp"
#include "hpcrun/store/thinned_trace.hpp"

namespace plumbline::run {

using measurement::Snapshot;
using ThreadName = std::array<char, 16>;  // As the kernel keeps it, with zeros at the end.

// What all the profiles of a process image share.
struct Store {
  Dictionary& dictionary;
  MeasurementFile file;
  MetricTable metrics;
};

// A node of a thread's tree, for that thread alone. It is false if the tree had no room for the path.
struct NodeRef {
  explicit operator bool() const { return id != kNoNode; }

  uint64_t hash;  // Of the path from the entry to here.
  NodeId id;
  bool is_partial;
};

// The cost of one call path in a metric that can fall. Any thread may keep it and change it later, until a
// fork. It is false if there was no room.
class SharedCost {
 public:
  SharedCost() = default;
  explicit SharedCost(measurement::Cost* cost) : cost_(cost) {}

  explicit operator bool() const { return cost_ != nullptr; }
  uint64_t amount() const { return std::atomic_ref(cost_->amount).load(std::memory_order_relaxed); }
  // Never raise it by more than it was lowered: the thread's total stays as it is.
  void change(int64_t by) const { std::atomic_ref(cost_->amount) += by; }
  bool operator==(const SharedCost&) const = default;
  uint64_t hash() const { return reinterpret_cast<uintptr_t>(cost_) / sizeof *cost_; }

 private:
  measurement::Cost* cost_ = nullptr;
};

// Changes a snapshot so that a process that is killed meanwhile leaves the old one, the new one or none.
inline void replace(Snapshot& place, const Snapshot& snapshot) {
  const std::atomic_ref reason(place.reason);
  reason.store(Snapshot::Reason::kNone, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (snapshot.reason == Snapshot::Reason::kNone) return;
  // By fields, since copying the whole would stall on the stores that have just built it.
  place = {{}, snapshot.node, snapshot.time, snapshot.metric, snapshot.signal, snapshot.address};
  reason.store(snapshot.reason, std::memory_order_release);
}

// One thread's part of the file: a calling-context tree with its costs, and its logs. Only that thread
// uses it, and not from two places at once.
//
// Nodes are found by the hash of their whole path, so a known path costs one look-up and not one for each
// frame. With a million paths in one thread, the chance that any two collide is 3 in 100 million.
class Profile {
 public:
  // `number` counts threads from 1. False when there is no room, and then nothing else may be called.
  bool open(Store& store, uint32_t number, const measurement::ThreadRecord& thread);
  bool is_open() const { return store_ != nullptr; }
  // Frees the memory. The file keeps everything.
  void close();

  measurement::ThreadRecord& thread() const { return *thread_; }
  measurement::Total& total(MetricId metric) const { return totals()[index_of(metric) - 1]; }
  Snapshot& crash() const { return snapshots_[0]; }
  Snapshot& open_call(MetricId time) const { return snapshots_[1 + store_->metrics.times_before(time)]; }

  NodeRef insert(CallPath path);
  NodeRef insert(const NodeRef& parent, const Frame& frame) {
    const uint64_t hash = frame.hash_after(parent.hash);
    const uint64_t id = index_.find(hash);
    return id ? NodeRef{hash, static_cast<NodeId>(id), parent.is_partial} : add_node(parent, frame, hash);
  }

  // Adds `amount`. Keep the result only if the metric can fall.
  SharedCost charge(const NodeRef& node, MetricId metric, uint64_t amount, uint32_t samples = 1);

  // Each is false when there is no room.
  bool trace(uint64_t time, const NodeRef& node);
  bool count_message(uint32_t peer, uint64_t bytes);
  // A Call, a Message or a Collective.
  bool log(const auto& event) { return events_.add(store_->file, number_, event); }
  // Null when there is no room.
  measurement::Visits* visits(RegionId region) {
    const uint64_t hash = hash_combine(kVisitsSeed, index_of(region)), known = index_.find(hash);
    return known ? reinterpret_cast<measurement::Visits*>(known) : add_visits(region, hash);
  }
  measurement::Whereabouts* whereabouts() { return only(whereabouts_, ChunkType::kWhereabouts); }
  measurement::OpenWait* open_wait() { return only(open_wait_, ChunkType::kOpenWait); }
  // Any thread may call this.
  void name_thread(const ThreadName& name);
  // The thread has the cores in the mask `allowed`, and is on `core`.
  bool note_cores(std::span<const uint64_t> allowed, unsigned core);

  // For a time. `samples` weigh `amount` together.
  void trace_thinly(uint64_t time, const NodeRef& node, uint64_t amount, uint32_t samples) {
    const uint64_t period = store_->metrics[store_->metrics.traced()].record.period;
    thinned_trace_.add({store_->file, number_, period}, time, node.id, amount, samples);
  }

 private:
  using ChunkType = measurement::ChunkType;

  // Paths, costs, peers and visits share one index. Different seeds keep their hashes apart.
  static constexpr uint64_t kPathSeed = 0x243F6A8885A308D3;
  static constexpr uint64_t kCostSeed = 0x13198A2E03707344;
  static constexpr uint64_t kPeerSeed = 0xA4093822299F31D0;
  static constexpr uint64_t kVisitsSeed = 0x082EFA98EC4E6C89;

  NodeRef add_node(const NodeRef& parent, const Frame& frame, uint64_t hash);
  measurement::Visits* add_visits(RegionId region, uint64_t hash);

  template <typename Record, ChunkType kType>
  Record* find_or_add(RecordLog<Record, kType>& log, uint64_t hash, const Record& fresh) {
    const uint64_t known = index_.find(hash);
    return known ? reinterpret_cast<Record*>(known) : add_record(log, hash, fresh);
  }

  template <typename Record, ChunkType kType>
  [[gnu::noinline, gnu::cold]] Record* add_record(RecordLog<Record, kType>& log, uint64_t hash,
                                                  Record fresh) {
    Record* place = index_.reserve() ? log.next(store_->file, number_) : nullptr;
    if (!place) return nullptr;
    publish(place, fresh);
    index_.insert(hash, reinterpret_cast<uint64_t>(place));
    return place;
  }

  // For a record of which a thread has one.
  template <typename Record>
  Record* only(Record*& known, ChunkType type) {
    if (known) [[likely]]
      return known;
    measurement::Chunk* chunk = store_->file.add(type, number_, 0, {}, {}, sizeof(Record));
    return known = chunk ? reinterpret_cast<Record*>(chunk + 1) : nullptr;
  }

  measurement::Total* totals() const { return reinterpret_cast<measurement::Total*>(thread_ + 1); }

  Store* store_ = nullptr;
  measurement::ThreadRecord* thread_ = nullptr;
  Snapshot* snapshots_ = nullptr;
  uint32_t number_ = 0;
  uint32_t node_count_ = 0;
  uint64_t trace_start_ = 0;
  HashIndex index_;  // Gives a path's node, and the address of a cost, a peer or a region's visits.
  RecordLog<measurement::Node, ChunkType::kNodes> nodes_;
  RecordLog<measurement::Cost, ChunkType::kCosts> costs_;
  RecordLog<measurement::TraceSample, ChunkType::kTrace> trace_;
  RecordLog<measurement::Peer, ChunkType::kPeers> peers_;
  EventLog events_;
  RecordLog<measurement::Visits, ChunkType::kVisits> visits_;
  ThinnedTrace thinned_trace_;
  measurement::Chunk* cores_ = nullptr;
  measurement::Chunk* name_ = nullptr;
  measurement::Whereabouts* whereabouts_ = nullptr;
  measurement::OpenWait* open_wait_ = nullptr;
};

inline SharedCost Profile::charge(const NodeRef& node, MetricId metric, uint64_t amount, uint32_t samples) {
  if (!node) return {};
  const uint64_t hash = hash_combine(kCostSeed, uint64_t{index_of(node.id)} << 32 | index_of(metric));
  measurement::Cost* cost = find_or_add(costs_, hash, {node.id, metric, 0});
  if (!cost) return {};

  measurement::Total& total = this->total(metric);
  total.amount += amount;
  if (samples <= UINT32_MAX - total.samples) {
    total.samples += samples;
    total.partial_samples += node.is_partial ? samples : 0;
  }
  // A locked addition waits for all earlier stores, such as those of a message that was just sent.
  const std::atomic_ref sum(cost->amount);
  if (store_->metrics[metric].record.flags & measurement::kCanFall) {
    sum.fetch_add(amount, std::memory_order_release);
  } else {
    sum.store(sum.load(std::memory_order_relaxed) + amount, std::memory_order_release);
  }
  return SharedCost(cost);
}

inline bool Profile::count_message(uint32_t peer, uint64_t bytes) {
  measurement::Peer* record = find_or_add(peers_, hash_combine(kPeerSeed, peer), {peer + uint64_t{1}, 0, 0});
  if (!record) return false;
  ++record->messages;
  record->bytes += bytes;
  return true;
}

}  // namespace plumbline::run
