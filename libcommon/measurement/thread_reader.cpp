// Reads the chunks of one thread, and checks them against each other.
#include <array>

#include "libcommon/measurement/bytes.hpp"
#include "libcommon/measurement/listing.hpp"
#include "libcommon/measurement/reader.hpp"

namespace plumbline::measurement {
namespace {

constexpr Node kLostNode{0, 0, NodeKind::kEntry, static_cast<uint64_t>(Entry::kUnknown)};

template <class Record, class Field>
void append_published(Bytes payload, Field Record::*published, std::vector<Record>& records) {
  for (Record record{}; take(payload, record) && record.*published != Field{};) records.push_back(record);
}

// A checkpoint that was cut short leaves costs that are newer than their total, by an eighth of the run
// or half a second. So does reading or copying a file while it grows.
uint64_t lead_of_costs(const Metric& metric, uint64_t total) {
  return total / 4 + (metric.unit == Unit::kNanoseconds
                          ? 600'000'000
                          : std::min(metric.period, kImplausible >> 8) * 128 + 65536);
}

bool is_wild_time(uint64_t time, const Header& header) {
  return time - header.start_time + 1'000'000'000 >= kImplausible;
}

bool is_known(const Node& node, const ProcessData& process) {
  const auto id = static_cast<uint32_t>(node.value);
  switch (node.kind) {
    case NodeKind::kFrame: return node.module == 0 || process.modules.contains(node.module);
    case NodeKind::kLabel: return id == node.value && process.labels.contains(id);
    case NodeKind::kRegion: return id == node.value && process.regions.contains(id);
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
  data.calls.clear();
  data.messages.clear();

  const std::vector<Place>& places = threads_[index];
  for (const Place& place : places) {
    switch (place.chunk.type) {
      case ChunkType::kNodes: read_nodes(place, data); break;
      case ChunkType::kTrace: read_trace(place, data); break;
      case ChunkType::kCosts: append_published(payload_of(place), &Cost::metric, data.costs); break;
      case ChunkType::kPeers: append_published(payload_of(place), &Peer::rank_plus_one, data.peers); break;
      case ChunkType::kCalls: append_published(payload_of(place), &Call::node, data.calls); break;
      case ChunkType::kMessages:
        append_published(payload_of(place), &Message::direction, data.messages);
        break;
      default: break;
    }
  }
  read_totals(places.front(), data);
  // Only then are the thread's records known to have stood still while they were saved and read.
  is_settled_ = data.thread.end_time != 0 && process_.header.ending != Ending::kNone;
  check_nodes(data);
  check_costs(data);
  check_events(data);
  check_accounts(data);
}

void Reader::read_totals(const Place& place, ThreadData& data) {
  Bytes payload = payload_of(place);
  data.thread = {};
  take(payload, data.thread);
  data.totals.assign(kMaxMetrics + 1, Total{});
  for (uint32_t metric = 1; metric <= std::min<size_t>(place.chunk.extra, kMaxMetrics); ++metric) {
    take(payload, data.totals[metric]);
  }
  data.ledger = {};
  data.open_calls = {};
  if (take(payload, data.ledger)) {
    for (OpenCall& call : std::span(data.open_calls).first(kOpenCalls)) take(payload, call);
  }
  data.open_calls.back() = {data.thread.waiting_node, data.thread.waiting_metric, data.thread.waiting_since};
}

void Reader::read_nodes(const Place& place, ThreadData& data) {
  const uint32_t first = place.chunk.extra;
  if (first < data.nodes.size() || first > size_ / sizeof(Node)) {
    damage_ |= kBadRecords;
    return;
  }
  Bytes payload = payload_of(place);
  data.nodes.resize(first);
  for (Node node{}; take(payload, node) && node.kind != NodeKind{};) data.nodes.push_back(node);
}

void Reader::read_trace(const Place& place, ThreadData& data) {
  Bytes payload = payload_of(place);
  uint64_t base = 0;
  take(payload, base);
  for (TraceSample sample{}; take(payload, sample) && sample.node != 0;) {
    data.trace.push_back({base + sample.microseconds * uint64_t{1000}, sample.node});
  }
}

void Reader::check_nodes(ThreadData& data) {
  for (uint32_t number = 1; number < data.nodes.size(); ++number) {
    Node& node = data.nodes[number];
    const bool is_entry = node.kind == NodeKind::kEntry;
    if (!is_known(node, process_)) {
      if (is_settled_) damage_ |= kBadRecords;
      node = kLostNode;
    } else if (node.parent >= number || is_entry != (node.parent == 0) ||
               (is_entry && node.value > static_cast<uint64_t>(Entry::kApplicationThread))) {
      damage_ |= kBadRecords;
      node = kLostNode;
    }
  }

  // Whatever names a node that is not there gets this one.
  const auto lost = static_cast<uint32_t>(data.nodes.size());
  data.nodes.push_back(kLostNode);
  const auto check = [&](auto& number) {
    if (number != 0 && number < lost) return;
    if (is_settled_) damage_ |= kBadRecords;
    number = lost;
  };
  for (Cost& cost : data.costs) check(cost.node);
  for (TimedSample& sample : data.trace) check(sample.node);
  for (Call& call : data.calls) check(call.node);
  if (data.thread.crash_node >= lost) data.thread.crash_node = 0;
  for (OpenCall& call : data.open_calls) {
    if (call.node >= lost || !process_.metrics.contains(call.metric)) call = {};
  }
}

void Reader::check_costs(ThreadData& data) {
  std::array<uint64_t, kMaxMetrics + 1> bounds{};
  for (const auto& [id, metric] : process_.metrics) {
    const uint64_t total = std::min(data.totals[id].amount, kImplausible);
    bounds[id] = is_settled_ ? total : total + lead_of_costs(metric, total);
  }
  std::array<uint64_t, kMaxMetrics + 1> sums{};
  std::erase_if(data.costs, [&](const Cost& cost) {
    const bool is_sound = cost.metric <= kMaxMetrics && cost.amount <= bounds[cost.metric] &&
                          sums[cost.metric] + cost.amount < kImplausible;
    if (is_sound) sums[cost.metric] += cost.amount;
    if (!is_sound) damage_ |= kBadCosts;
    return !is_sound || cost.amount == 0;
  });

  for (const auto& [id, metric] : process_.metrics) {
    Total& total = data.totals[id];
    const bool must_agree = is_settled_ && !(metric.flags & kCanFall);
    if (sums[id] > bounds[id] || (must_agree && sums[id] != total.amount)) damage_ |= kBadCosts;
    total.amount = sums[id];
    total.partial_samples = std::min(total.partial_samples, total.samples);
  }
}

void Reader::check_events(ThreadData& data) {
  const auto is_wild = [&](uint64_t time) { return is_wild_time(time, process_.header); };
  size_t removed = std::erase_if(data.trace, [&](const TimedSample& sample) { return is_wild(sample.time); });
  removed += std::erase_if(data.calls, [&](const Call& call) {
    return is_wild(call.start_time) || is_wild(call.end_time) || call.end_time < call.start_time;
  });
  removed += std::erase_if(data.messages, [&](const Message& message) {
    return is_wild(message.time) || message.direction > Direction::kReceived || message.bytes >= kImplausible;
  });
  removed += std::erase_if(data.peers, [&](const Peer& peer) {
    return peer.rank_plus_one > kMaxRanks || std::max(peer.bytes, peer.messages) >= kImplausible;
  });
  Thread& thread = data.thread;
  for (uint64_t* time : {&thread.start_time, &thread.last_time, &thread.end_time}) {
    if (is_wild(*time)) *time = 0;
  }
  if (removed > 0) damage_ |= kBadRecords;
  if (!std::ranges::is_sorted(data.trace, {}, &TimedSample::time)) {
    std::ranges::stable_sort(data.trace, {}, &TimedSample::time);
  }
}

void Reader::check_accounts(ThreadData& data) {
  for (OpenCall& call : data.open_calls) {
    if (call.node == 0 || call.since == 0 || is_wild_time(call.since, process_.header)) call = {};
    call.since = call.node ? std::max(call.since, data.thread.start_time) : 0;
  }
  Ledger& ledger = data.ledger;
  const uint64_t most = std::max({ledger.paused, ledger.dropped_cpu_time, ledger.dropped_real_time});
  if (ledger.until == 0 || is_wild_time(ledger.until, process_.header) || most >= kImplausible) ledger = {};
}

}  // namespace plumbline::measurement
