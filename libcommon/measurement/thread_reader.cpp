// Reads the chunks of one thread, and checks them against each other.
#include <array>

#include "libcommon/measurement/bytes.hpp"
#include "libcommon/measurement/events.hpp"
#include "libcommon/measurement/listing.hpp"
#include "libcommon/measurement/reader.hpp"
#include "libcommon/measurement/version1.hpp"

namespace plumbline::measurement {
namespace {

constexpr Node kLostNode{{}, {}, NodeKind::kEntry, static_cast<uint64_t>(Entry::kUnknown)};

template <class Record, class Field>
void append_published(Bytes payload, Field Record::*published, std::vector<Record>& records) {
  for (Record record{}; take(payload, record) && record.*published != Field{};) records.push_back(record);
}

// A checkpoint that was cut short leaves costs that are newer than their total, by an eighth of the run
// or half a second. So does reading or copying a file while it grows.
uint64_t lead_of_costs(const MetricRecord& metric, uint64_t total) {
  return total / 4 +
         (metric.is_time() ? 600'000'000 : std::min(metric.period, kImplausible >> 8) * 128 + 65536);
}

bool is_wild_time(uint64_t time, const Header& header) {
  return time - header.start_time + 1'000'000'000 >= kImplausible;
}

bool has_valid_reference(const Node& node, const ProcessData& process) {
  switch (node.kind) {
    case NodeKind::kCode: return node.module == kNoModule || process.modules.contains(node.module);
    case NodeKind::kFile:
    case NodeKind::kLabel: return node.value <= UINT32_MAX && process.labels.contains(node.label());
    case NodeKind::kRegion: return node.value <= UINT32_MAX && process.regions.contains(node.region());
    case NodeKind::kSource: return process.sources.contains(node.source());
    case NodeKind::kSizeClass: return node.value <= 64;
    default: return node.kind != NodeKind{};
  }
}

}  // namespace

void Reader::read_thread(size_t index, ThreadData& data) {
  data.nodes.assign(1, kLostNode);
  data.costs.clear();
  data.trace.clear();
  data.peers.clear();
  data.cores.clear();
  data.visits.clear();
  data.name.clear();
  data.whereabouts.reset();
  data.awaited.clear();

  const std::vector<ChunkAt>& places = threads_[index];
  for (const ChunkAt& place : places) {
    switch (place.chunk.type) {
      case ChunkType::kNodes: read_nodes(place, data); break;
      case ChunkType::kTrace: read_trace(place, data); break;
      case ChunkType::kCosts: append_published(payload_of(place), &Cost::metric, data.costs); break;
      case ChunkType::kPeers: append_published(payload_of(place), &Peer::rank_plus_one, data.peers); break;
      case ChunkType::kThinnedTrace: read_thinned_trace(place, data); break;
      case ChunkType::kCores: read_cores(place, data); break;
      case ChunkType::kVisits: append_published(payload_of(place), &Visits::region, data.visits); break;
      case ChunkType::kName: {
        Bytes payload = payload_of(place);
        data.name = take_text(payload);
        break;
      }
      case ChunkType::kWhereabouts: {
        Bytes payload = payload_of(place);
        take(payload, data.whereabouts.emplace());
        break;
      }
      case ChunkType::kOpenWait: {
        Bytes payload = payload_of(place);
        if (OpenWait wait{}; take(payload, wait))
          data.awaited.assign(wait.awaited, wait.awaited + std::min<uint64_t>(wait.count, OpenWait::kMost));
        break;
      }
      default: break;
    }
  }
  read_thread_chunk(places.front(), data);
  // Only then are the thread's records known to have stood still while they were saved and read.
  is_settled_ = data.thread.end_time != 0 && process_.header.ending != Ending::kNone;
  check_nodes(data);
  check_costs(data);
  check_records(data);
  check_snapshots(data);
  check_whereabouts(data);
}

void Reader::read_events(size_t index, const ThreadData& data,
                         const std::function<void(const Events&)>& use) {
  Events events;
  const auto add = [&]<class Event>(const Event& event) {
    std::get<std::vector<Event>&>(std::tie(events.calls, events.messages, events.collectives))
        .push_back(event);
  };
  for (const ChunkAt& place : threads_[index]) {
    if (place.chunk.type == ChunkType::kEvents) {
      const Bytes payload = payload_of(place);
      const auto* first = reinterpret_cast<const uint8_t*>(payload.data());
      if (!EventCoder().unpack(first, first + payload.size(), add)) damage_ |= kBadRecords;
    } else if (place.chunk.type == ChunkType::kCalls || place.chunk.type == ChunkType::kMessages) {
      version1::migrate(place.chunk.type, payload_of(place), events);
    } else {
      continue;
    }
    check_events(events, NodeId(data.nodes.size() - 1));
    use(events);
    events.calls.clear();
    events.messages.clear();
    events.collectives.clear();
  }
}

void Reader::check_events(Events& events, NodeId lost) {
  const auto is_wild = [&](uint64_t time) { return is_wild_time(time, process_.header); };
  for (Call& call : events.calls) {
    if (call.node != kNoNode && call.node < lost) continue;
    if (is_settled_) damage_ |= kBadRecords;
    call.node = lost;
  }
  size_t removed = std::erase_if(events.calls, [&](const Call& call) {
    return is_wild(call.start_time) || is_wild(call.end_time) || call.end_time < call.start_time;
  });
  removed += std::erase_if(events.messages, [&](const Message& message) {
    return is_wild(message.time) || (message.posted_time != 0 && is_wild(message.posted_time)) ||
           message.direction > Direction::kSendEnded || message.bytes >= kImplausible;
  });
  removed += std::erase_if(events.collectives, [&](const Collective& collective) {
    return is_wild(collective.posted_time) || is_wild(collective.completed_time);
  });
  if (removed > 0) damage_ |= kBadRecords;
}

void Reader::read_thread_chunk(const ChunkAt& place, ThreadData& data) {
  Bytes payload = payload_of(place);
  const bool is_version_1 = process_.header.version == 1;
  version1::ThreadRecord old{};
  data.thread = {};
  is_version_1 ? take(payload, old) : take(payload, data.thread);
  data.totals.assign(kMaxMetrics + 1, Total{});
  for (uint32_t metric = 1; metric <= std::min<size_t>(place.chunk.extra, kMaxMetrics); ++metric) {
    take(payload, data.totals[MetricId{metric}]);
  }
  data.snapshots.clear();
  if (is_version_1) return version1::migrate(old, payload, data);
  for (Snapshot snapshot{}; take(payload, snapshot);) data.snapshots.push_back(snapshot);
}

void Reader::read_nodes(const ChunkAt& place, ThreadData& data) {
  const uint32_t first = place.chunk.extra;
  if (first < data.nodes.size() || first > size_ / sizeof(Node)) {
    damage_ |= kBadRecords;
    return;
  }
  Bytes payload = payload_of(place);
  data.nodes.resize(first);
  for (Node node{}; take(payload, node) && node.kind != NodeKind{};) data.nodes.push_back(node);
}

void Reader::read_trace(const ChunkAt& place, ThreadData& data) {
  Bytes payload = payload_of(place);
  uint64_t base = 0;
  take(payload, base);
  for (TraceSample sample{}; take(payload, sample) && sample.node != kNoNode;) {
    data.trace.push_back({base + sample.microseconds * uint64_t{1000}, sample.node});
  }
}

void Reader::read_thinned_trace(const ChunkAt& place, ThreadData& data) {
  Bytes payload = payload_of(place);
  const uint64_t period = std::max(place.chunk.extra, 1U) * uint64_t{1000};
  for (ThinnedSample sample{}; take(payload, sample);) {
    if (sample.node == 0) continue;
    data.trace.push_back({process_.header.start_time + (uint64_t{sample.time} << ThinnedSample::kTimeShift),
                          NodeId(sample.node), std::min(period << sample.level, kImplausible >> 16)});
  }
}

void Reader::read_cores(const ChunkAt& place, ThreadData& data) {
  Bytes payload = payload_of(place);
  data.cores.assign(std::min<size_t>(place.chunk.extra, payload.size() / 16) * 2, 0);
  for (uint64_t& word : data.cores) take(payload, word);
}

void Reader::check_nodes(ThreadData& data) {
  for (const NodeId id : data.nodes.ids(1)) {
    Node& node = data.nodes[id];
    unknown_records_ += node.kind > NodeKind::kSource;
    const bool is_entry = node.kind == NodeKind::kEntry;
    if (!has_valid_reference(node, process_)) {
      if (is_settled_) damage_ |= kBadRecords;
      node = kLostNode;
    } else if (node.parent >= id || is_entry != (node.parent == kNoNode) ||
               (is_entry && node.value > static_cast<uint64_t>(Entry::kApplicationThread))) {
      damage_ |= kBadRecords;
      node = kLostNode;
    }
  }

  // Whatever names a node that is not there gets this one.
  const NodeId lost = data.nodes.add(kLostNode);
  const auto check = [&](NodeId& id) {
    if (id != kNoNode && id < lost) return;
    if (is_settled_) damage_ |= kBadRecords;
    id = lost;
  };
  for (Cost& cost : data.costs) check(cost.node);
  for (TimedSample& sample : data.trace) check(sample.node);
}

void Reader::check_costs(ThreadData& data) {
  std::array<uint64_t, kMaxMetrics + 1> bounds{};
  for (const auto& [id, metric] : process_.metrics) {
    const uint64_t total = std::min(data.totals[id].amount, kImplausible);
    bounds[index_of(id)] = is_settled_ ? total : total + lead_of_costs(metric, total);
  }
  std::array<uint64_t, kMaxMetrics + 1> sums{};
  std::erase_if(data.costs, [&](const Cost& cost) {
    const size_t at = index_of(cost.metric);
    const bool is_sound =
        at <= kMaxMetrics && cost.amount <= bounds[at] && sums[at] + cost.amount < kImplausible;
    if (is_sound) sums[at] += cost.amount;
    if (!is_sound) damage_ |= kBadCosts;
    return !is_sound || cost.amount == 0;
  });

  for (const auto& [id, metric] : process_.metrics) {
    Total& total = data.totals[id];
    const bool must_agree = is_settled_ && !(metric.flags & kCanFall);
    const uint64_t sum = sums[index_of(id)];
    if (sum > bounds[index_of(id)] || (must_agree && sum != total.amount)) damage_ |= kBadCosts;
    total.amount = sum;
    total.partial_samples = std::min(total.partial_samples, total.samples);
  }
}

void Reader::check_records(ThreadData& data) {
  const auto is_wild = [&](uint64_t time) { return is_wild_time(time, process_.header); };
  size_t removed = std::erase_if(data.trace, [&](const TimedSample& sample) { return is_wild(sample.time); });
  removed += std::erase_if(data.peers, [&](const Peer& peer) {
    return peer.rank_plus_one > kMaxRanks || std::max(peer.bytes, peer.messages) >= kImplausible;
  });
  removed += std::erase_if(data.visits, [&](const Visits& visits) {
    return !process_.regions.contains(visits.region) || std::max(visits.count, visits.time) >= kImplausible ||
           (visits.open > 0 && is_wild(visits.since));
  });
  ThreadRecord& thread = data.thread;
  for (uint64_t* time : {&thread.start_time, &thread.last_time, &thread.end_time}) {
    if (is_wild(*time)) *time = 0;
  }
  Ledger& ledger = thread.ledger;
  const uint64_t most = std::max({ledger.paused, ledger.dropped_cpu_time, ledger.dropped_real_time});
  if (ledger.until == 0 || is_wild(ledger.until) || most >= kImplausible) ledger = {};
  if (removed > 0) damage_ |= kBadRecords;
  if (!std::ranges::is_sorted(data.trace, {}, &TimedSample::time)) {
    std::ranges::stable_sort(data.trace, {}, &TimedSample::time);
  }
  // A process that dies while it thins its trace leaves some samples twice.
  const auto is_copy = [](const TimedSample& a, const TimedSample& b) {
    return a.weight && a.time == b.time;
  };
  data.trace.erase(std::unique(data.trace.begin(), data.trace.end(), is_copy), data.trace.end());
}

// They change in place, so they may be newer than the nodes that were read, or half written.
void Reader::check_whereabouts(ThreadData& data) const {
  std::erase_if(data.awaited, [](const Awaited& each) { return each.peer >= int32_t{kMaxRanks}; });
  if (!data.whereabouts) return;
  Whereabouts& place = *data.whereabouts;
  for (uint64_t* time : {&place.since, &place.still_since}) {
    if (*time != 0 && (*time > place.seen || is_wild_time(*time, process_.header))) *time = place.seen;
  }
  if (index_of(place.node) + size_t{1} >= data.nodes.size() && !data.trace.empty()) {
    place.node = data.trace.back().node;
    place.still_since = std::min(place.still_since, place.seen = data.trace.back().time);
  }
  if (place.node == kNoNode || index_of(place.node) + size_t{1} >= data.nodes.size() ||
      is_wild_time(place.seen, process_.header))
    data.whereabouts.reset();
}

void Reader::check_snapshots(ThreadData& data) {
  for (Snapshot& snapshot : data.snapshots) {
    if (index_of(snapshot.node) + size_t{1} >= data.nodes.size()) snapshot.node = kNoNode;
    const bool is_sound_call = snapshot.node != kNoNode && process_.metrics.contains(snapshot.metric) &&
                               snapshot.time != 0 && !is_wild_time(snapshot.time, process_.header);
    if (snapshot.reason == Snapshot::Reason::kOpenCall && !is_sound_call) snapshot = {};
    if (snapshot.reason == Snapshot::Reason::kCrash) snapshot.metric = kNoMetric;
    if (snapshot.reason > Snapshot::Reason::kOpenCall) snapshot = {}, ++unknown_records_;
    if (snapshot.time < data.thread.start_time || is_wild_time(snapshot.time, process_.header))
      snapshot.time = data.thread.start_time;
  }
  std::erase_if(data.snapshots, [](const Snapshot& each) { return each.reason == Snapshot::Reason::kNone; });
}

}  // namespace plumbline::measurement
