#include "hpcrun/store/profile.hpp"

#include <atomic>
#include <utility>

namespace plumbline::run {
namespace {

// Where the hashes of the things in the index begin, so that they stay apart.
constexpr uint64_t kPathSeed = 0x243F6A8885A308D3;
constexpr uint64_t kCostSeed = 0x13198A2E03707344;
constexpr uint64_t kPeerSeed = 0xA4093822299F31D0;

// For records whose mark is not in their first word.
template <typename Record, typename Mark>
bool publish_by(Mark Record::*mark, Record* place, Record value) {
  if (!place) return false;
  const Mark last = std::exchange(value.*mark, Mark{});
  *place = value;
  std::atomic_ref(place->*mark).store(last, std::memory_order_release);
  return true;
}

}  // namespace

bool Profile::open(MeasurementFile& file, Dictionary& dictionary, uint32_t number, uint32_t metrics,
                   const measurement::Thread& thread) {
  *this = {};
  measurement::Chunk* chunk = file.add(ChunkType::kThread, number, metrics, bytes_of(thread), {},
                                       metrics * sizeof(measurement::Total) + sizeof(Accounts));
  if (!chunk) return false;
  file_ = &file;
  dictionary_ = &dictionary;
  thread_ = reinterpret_cast<measurement::Thread*>(chunk + 1);
  accounts_ = reinterpret_cast<Accounts*>(reinterpret_cast<measurement::Total*>(thread_ + 1) + metrics);
  number_ = number;
  return true;
}

Context Profile::insert(CallPath path) {
  // A new path mostly differs from a known one in its last few frames, so their hashes are kept.
  constexpr size_t kKept = 8;
  uint64_t hashes[kKept];
  uint64_t hash = kPathSeed;
  for (size_t at = path.size(); at-- > 0;) hashes[at % kKept] = hash = path[at].hash_after(hash);

  Context context{kPathSeed, 0, path.back() == Frame::entry(measurement::Entry::kUnknown)};
  size_t remaining = path.size();
  for (size_t at = 0; at < std::min(kKept, path.size()); ++at) {
    if (const uint64_t node = index_.find(hashes[at])) {
      context = {hashes[at], static_cast<uint32_t>(node), context.is_partial};
      remaining = at;
      break;
    }
  }
  while (remaining > 0 && (context = insert(context, path[--remaining]))) continue;
  return context;
}

Context Profile::insert(const Context& parent, const Frame& frame) {
  const uint64_t hash = frame.hash_after(parent.hash);
  if (const uint64_t node = index_.find(hash)) return {hash, static_cast<uint32_t>(node), parent.is_partial};

  const bool has_parent = parent || frame.kind == Frame::Kind::kEntry;
  if (!has_parent || !index_.reserve() || !dictionary_->write_for(frame, *file_)) return {};
  measurement::Node* place = nodes_.next(*file_, number_, node_count_ + 1);
  if (!place) return {};
  publish(place, {parent.node, frame.module, frame.kind, frame.value});
  index_.insert(hash, ++node_count_);
  return {hash, node_count_, parent.is_partial};
}

template <typename Record, measurement::ChunkType kType>
Record* Profile::find_or_add(RecordLog<Record, kType>& log, uint64_t hash, const Record& fresh) {
  if (const uint64_t known = index_.find(hash)) return reinterpret_cast<Record*>(known);
  Record* place = index_.reserve() ? log.next(*file_, number_) : nullptr;
  if (!place) return nullptr;
  publish(place, fresh);
  index_.insert(hash, reinterpret_cast<uint64_t>(place));
  return place;
}

measurement::Cost* Profile::charge(const Context& context, uint32_t metric, uint64_t amount, uint32_t samples,
                                   bool is_shared) {
  if (!context) return nullptr;
  const uint64_t hash = hash_combine(kCostSeed, uint64_t{context.node} << 32 | metric);
  measurement::Cost* cost = find_or_add(costs_, hash, {context.node, metric, 0});
  if (!cost) return nullptr;

  measurement::Total& total = this->total(metric);
  total.amount += amount;
  if (samples <= UINT32_MAX - total.samples) {
    total.samples += samples;
    total.partial_samples += context.is_partial ? samples : 0;
  }
  // A locked addition waits for all earlier stores, such as those of a message that was just sent.
  const std::atomic_ref sum(cost->amount);
  if (is_shared) {
    sum.fetch_add(amount, std::memory_order_release);
  } else {
    sum.store(sum.load(std::memory_order_relaxed) + amount, std::memory_order_release);
  }
  return cost;
}

bool Profile::trace(uint64_t time, const Context& context) {
  if ((time - trace_start_) / 1000 > UINT32_MAX) trace_.end_chunk();
  if (trace_.is_full()) trace_start_ = time;
  measurement::TraceSample* place = trace_.next(*file_, number_, 0, bytes_of(time));
  if (place) publish(place, {static_cast<uint32_t>((time - trace_start_) / 1000), context.node});
  return place != nullptr;
}

bool Profile::count_message(uint32_t peer, uint64_t bytes) {
  measurement::Peer* record = find_or_add(peers_, hash_combine(kPeerSeed, peer), {peer + uint64_t{1}, 0, 0});
  if (!record) return false;
  ++record->messages;
  record->bytes += bytes;
  return true;
}

bool Profile::log(const measurement::Call& call) {
  return publish_by(&measurement::Call::node, calls_.next(*file_, number_), call);
}

bool Profile::log(const measurement::Message& message) {
  return publish_by(&measurement::Message::direction, messages_.next(*file_, number_), message);
}

}  // namespace plumbline::run
