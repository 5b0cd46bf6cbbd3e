#include "hpcprof/analyze/read/profile_reader.hpp"

#include <algorithm>

#include <boost/algorithm/string/join.hpp>

#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

using measurement::NodeId;
using measurement::NodeKind;
using measurement::ProcessData;

// Zeros must not hash to zero, which is the root.
constexpr uint64_t kHashSeed = 0x243F6A8885A308D3;

uint64_t hash_within(uint64_t path, RegionKey region) {
  return region == RegionKey::kNone ? path : hash_combine(path, index_of(region));
}

bool is_generated(const measurement::Node& node) {
  return node.kind == NodeKind::kCode && node.module == measurement::kNoModule;
}

uint64_t hash_after(uint64_t path, const FrameKey& frame) {
  return hash_combine(hash_combine(path + kHashSeed, frame.kind_and_module), frame.value);
}

// The three functions give our keys for a file's ids.
FrameKey frame_with(const measurement::Node& node, auto label_key, auto source_key, auto module_key) {
  if (node.kind == NodeKind::kEntry) return {FrameKey::Kind::kEntry, node.value};
  if (node.kind == NodeKind::kLabel) return {FrameKey::Kind::kLabel, index_of(label_key(node.label()))};
  if (node.kind == NodeKind::kSource) return {source_key(node.source()), node.line()};
  if (node.kind != NodeKind::kCode || is_generated(node)) return {FrameKey::Kind::kGenerated, 0};
  return {FrameKey::Kind::kCode, node.value, module_key(node.module)};
}

// Whether a sleep says more of a thread than its last sample. One that polls busily is found asleep in the
// same place again and again, but only its samples show whether it goes anywhere in between.
bool says_more(const measurement::Whereabouts& sleep, const measurement::Whereabouts& sample) {
  constexpr uint64_t kLongAgo = 2'500'000'000, kJustBefore = 250'000'000;
  const uint64_t sampled = sample.seen;
  // One look may catch a rank that spins in a page fault, or as it is killed.
  const bool was_still = sample.still_since != 0 && sample.still_since + kJustBefore < sampled;
  if (was_still && sleep.since == sleep.seen && sleep.seen < sampled + kJustBefore) return false;
  const bool is_undisturbed = sleep.still_since < sleep.seen;
  return sampled < (is_undisturbed ? sleep.still_since : sleep.since) || sampled + kLongAgo < sleep.seen;
}

uint64_t median_gap(std::span<const measurement::TimedSample> samples) {
  std::vector<uint64_t> gaps;
  for (size_t i = 1; i < samples.size(); ++i) gaps.push_back(samples[i].time - samples[i - 1].time);
  if (gaps.empty()) return 0;
  const auto middle = gaps.begin() + gaps.size() / 2;
  std::ranges::nth_element(gaps, middle);
  return *middle;
}

database::UsageRecord usage_of(const ProcessData& process) {
  const measurement::Header& header = process.header;
  return {header.mpi_ready_time,    header.mpi_end_time,
          header.minor_faults,      header.major_faults,
          header.transfer_calls,    std::max<uint64_t>(header.bytes_transferred_plus_one, 1) - 1,
          process.host.cores,       process.host.page_size,
          process.host.vector_bits, process.host.launcher};
}

ImageFacts facts_of(const ProcessData& process, const InputFile& file) {
  const measurement::Header& header = process.header;
  return {.flags = header.flags,
          .rank = file.rank,
          .ranks = file.ranks,
          .pid = header.pid,
          .ending = header.ending,
          .end_code = header.end_code,
          .job = file.job,
          .clock_domain = header.clock_domain,
          .start_time = header.start_time,
          .start_realtime = header.start_realtime,
          .last_time = std::max(header.start_time, header.end_time),
          .peak_resident_bytes = header.peak_resident_bytes,
          .peak_heap_bytes = header.peak_heap_bytes,
          .usage = usage_of(process)};
}

}  // namespace

ImageFacts ProfileReader::read(const InputFile& file, const FilePart& part,
                               std::vector<MeasuredProfile>& profiles) {
  measurement::Reader reader(file.path, part.begin, part.end);
  const ProcessData& process = reader.process();
  const measurement::Header& header = process.header;
  learn_names(process);
  if (part.begin == 0) {
    const uint64_t transferred = header.bytes_transferred_plus_one;
    sums_.add({header.dropped_samples, header.unwinder_checks, header.unwinder_disagreements,
               header.process_fraction > 0 ? header.process_fraction : 1, transferred - (transferred > 0),
               transferred == 0, 0, header.flags, 0, header.version, header.dropped_gpu_records});
    for (const std::string& note : process.notes) ++catalog_.notes[to_utf8(note)];
  }

  ImageFacts image = facts_of(process, file);
  profiles.reserve(reader.thread_count());
  std::map<uint32_t, const Sleeper*> sleepers = sleepers_.of(header);
  for (const auto& [tid, sleeper] : sleepers)
    image.last_time = std::max(image.last_time, sleeper->place.seen);
  for (size_t thread = 0; thread < reader.thread_count(); ++thread) {
    reader.read_thread(thread, data_);
    find_node_paths();
    list_costs(process);
    list_events(reader, thread, file.first_rank);
    if (data_.thread.role == ProfileRole::kGpuStream) list_gpu_work();
    list_cores();
    list_trace(process);
    const measurement::ThreadRecord& record = data_.thread;
    list_visits(record.end_time ? record.end_time
                                : std::max({header.end_time, record.last_time, record.ledger.until}));
    if (process.heap && part.begin == 0 && thread == 0) list_heap(process);
    const auto sleeper = sleepers.extract(record.tid);
    list_place(process, sleeper ? sleeper.mapped() : nullptr, file.first_rank);
    if (!data_.name.empty())
      data_.name.copy(list<database::ThreadNameRecord>().emplace_back().name.data(), 15);
    profiles.push_back({record, {}, scratch_.add(lists_), part.file});
    image.cost += data_.totals[process.traced_metric].amount;
    image.last_time = std::max({image.last_time, record.last_time, record.end_time, record.ledger.until});
    for (const measurement::Snapshot& snapshot : data_.snapshots) {
      profiles.back().snapshots.push_back(
          {snapshot, path_of(snapshot.node), metric_numbers_[snapshot.metric]});
      image.last_time = std::max(image.last_time, snapshot.time);
    }
  }
  // A thread that soon fell asleep may be in no checkpoint.
  for (const auto& [tid, sleeper] : sleepers) {
    if (sleeper->thread.end_time != 0 || part.begin != 0 || part.end != UINT64_MAX) continue;
    data_ = {.thread = sleeper->thread};
    list_place(process, sleeper, file.first_rank);
    profiles.push_back({sleeper->thread, {}, scratch_.add(lists_), part.file});
  }
  sums_.unknown_records += reader.unknown_records();
  image.file = part.file;
  image.profiles = profiles.size();
  image.damage = reader.damage();
  image.host = catalog_.add_text(header.host);
  image.processor = catalog_.add_text(process.host.processor);
  image.settings = catalog_.add_text(boost::join(without_secrets(process.settings), "\n"));
  const std::vector<std::string> command = without_secrets(process.command);
  image.command = catalog_.add_text(command_line(command));
  image.program = catalog_.add_text(command_line(std::span(command).first(command.empty() ? 0 : 1)));
  return image;
}

void ProfileReader::learn_names(const ProcessData& process) {
  module_keys_.clear();
  label_keys_.clear();
  region_keys_.clear();
  source_keys_.clear();
  for (const auto& [id, source] : process.sources)
    source_keys_[id] = catalog_.add_source(source, process.header.start_realtime);
  for (const auto& [id, module] : process.modules) module_keys_[id] = catalog_.add_module(module);
  for (const auto& [id, label] : process.labels) label_keys_[id] = catalog_.add_label(label);
  metric_numbers_.resize(measurement::kMaxMetrics + 1);
  for (const auto& [id, metric] : process.metrics)
    metric_numbers_[id] = metrics_.number(catalog_.add_metric(id, metric));
  for (const auto& [id, region] : process.regions) {
    const RegionKey parent =
        region.parent == measurement::kNoRegion ? RegionKey::kNone : region_keys_.at(region.parent);
    region_keys_[id] = catalog_.add_region(parent, region.name);
  }
}

// A node of an unknown kind takes its parent's place. The reader has counted it, and the summary tells of it.
void ProfileReader::find_node_paths() {
  const auto& nodes = data_.nodes;
  node_paths_.resize(nodes.size());
  for (const NodeId id : nodes.ids(1)) {
    const measurement::Node& node = nodes[id];
    NodePath place = node_paths_[node.parent];
    switch (node.kind) {
      case NodeKind::kRegion: place.region = node.region(); break;
      case NodeKind::kFile: place.file = node.label(); break;
      case NodeKind::kSizeClass: place.size_bits = node.value; break;
      case NodeKind::kEntry:
      case NodeKind::kLabel:
      case NodeKind::kSource:
      case NodeKind::kCode:
        // Generated code that calls generated code is one frame.
        if (is_generated(node) && is_generated(nodes[place.frame])) break;
        const FrameKey frame = frame_of(node);
        place.frame = id;
        place.hash = hash_after(place.hash, frame);
    }
    node_paths_[id] = place;
  }
}

FrameKey ProfileReader::frame_of(const measurement::Node& node) const {
  return frame_with(
      node, [&](auto id) { return label_keys_.at(id); }, [&](auto id) { return source_keys_.at(id); },
      [&](auto id) { return module_keys_.at(id); });
}

// The root if there is none.
PathId ProfileReader::known_path(uint64_t hash) const {
  if (const auto known = paths_by_hash_.find(hash); known != paths_by_hash_.end()) return known->second;
  return paths_by_hash_.size() < kMostKnownPaths ? PathId::kRoot : paths_.find(hash);
}

PathId ProfileReader::add_path(PathId parent, const FrameKey& frame, uint64_t hash) {
  if (paths_by_hash_.size() >= kMostKnownPaths) return paths_.child(parent, frame, hash);
  const auto [known, is_new] = paths_by_hash_.try_emplace(hash);
  return is_new ? known->second = paths_.child(parent, frame, hash) : known->second;
}

PathId ProfileReader::add_regions(PathId entry, uint64_t entry_hash, RegionKey region) {
  std::vector<RegionKey> chain;
  for (; region != RegionKey::kNone; region = catalog_.regions.at(region).parent) chain.push_back(region);
  for (auto key = chain.rbegin(); key != chain.rend(); ++key)
    entry = add_path(entry, {FrameKey::Kind::kRegion, index_of(*key)}, hash_within(entry_hash, *key));
  return entry;
}

// Only the nodes that something refers to become paths. The sampler has a region below the frames, and here
// it goes above them, so that a region is one subtree.
PathId ProfileReader::path_of(NodeId node) {
  const measurement::RegionId named = node_paths_[node].region;
  const RegionKey region = named == measurement::kNoRegion ? RegionKey::kNone : region_keys_.at(named);
  const auto hash_of = [&](NodeId frame) { return hash_within(node_paths_[frame].hash, region); };
  new_frames_.clear();
  PathId path = PathId::kRoot;
  for (NodeId frame = node_paths_[node].frame; frame != measurement::kNoNode;
       frame = node_paths_[data_.nodes[frame].parent].frame) {
    path = known_path(hash_of(frame));
    if (path != PathId::kRoot) break;
    new_frames_.push_back(frame);
  }
  for (auto added = new_frames_.rbegin(); added != new_frames_.rend(); ++added) {
    const FrameKey frame = frame_of(data_.nodes[*added]);
    const uint64_t hash = node_paths_[*added].hash;
    path = path == PathId::kRoot ? add_regions(add_path(path, frame, hash), hash, region)
                                 : add_path(path, frame, hash_of(*added));
  }
  if (path >= costs_.next_id()) costs_.resize(index_of(path) + 1);
  return path;
}

void ProfileReader::list_visits(uint64_t end_time) {
  for (const measurement::Visits& visits : data_.visits) {
    // What was paused during a visit that never ended is in the ledger.
    const uint64_t until =
        end_time - (data_.thread.ledger.paused - std::min(data_.thread.ledger.paused, visits.paused));
    const uint64_t unfinished = visits.open > 0 ? until - std::min(until, visits.since) : 0;
    list<database::VisitRecord>().push_back(
        {regions_.number(region_keys_.at(visits.region)), visits.count, visits.time + unfinished});
  }
}

void ProfileReader::list_heap(const ProcessData& process) {
  const measurement::HeapHistory& heap = *process.heap;
  auto& steps = list<database::HeapRecord>();
  for (uint64_t step = 0; step <= heap.steps; ++step) {
    const uint64_t bytes = step < heap.steps ? heap.most[step] : heap.bytes;
    if (steps.empty() || steps.back().bytes != bytes)
      steps.push_back({process.header.start_time + (step << heap.shift), bytes});
  }
}

void ProfileReader::list_costs(const ProcessData& process) {
  for (const measurement::Cost& cost : data_.costs) {
    const NodePath& place = node_paths_[cost.node];
    const PathId path = path_of(cost.node);
    const uint32_t metric = metric_numbers_[cost.metric];
    list<ContextCost>().push_back({index_of(path), metric, cost.amount});
    if (cost.metric == process.traced_metric) costs_[path] += cost.amount;
    if (place.file != measurement::kNoLabel) {
      list<database::FileRecord>().push_back(
          {index_of(path), metric, index_of(label_keys_.at(place.file)), cost.amount});
    }
    if (place.size_bits != NodePath::kNone) {
      list<database::SizeRecord>().push_back({index_of(path), static_cast<uint16_t>(place.size_bits),
                                              static_cast<uint16_t>(metric), cost.amount});
    }
  }

  for (const auto& [id, metric] : process.metrics) {
    const measurement::Total& total = data_.totals[id];
    const bool has_open_call = std::ranges::count(data_.snapshots, id, &measurement::Snapshot::metric) > 0;
    if (total.amount == 0 && total.samples == 0 && !has_open_call) continue;
    list<database::TotalRecord>().push_back(
        {metric_numbers_[id], total.amount, total.samples, total.partial_samples});
    database::MetricFacts& facts = catalog_.metrics[metrics()[metric_numbers_[id]]].facts;
    facts.amount += total.amount;
    facts.samples += total.samples;
    facts.partial_samples += total.partial_samples;
  }
}

void ProfileReader::list_events(measurement::Reader& reader, size_t thread, uint32_t first_rank) {
  for (const measurement::Peer& peer : data_.peers) {
    list<database::PeerRecord>().push_back({first_rank + peer.rank_plus_one - 1, peer.messages, peer.bytes});
  }
  reader.read_events(thread, data_, [&](const measurement::Events& some) {
    for (const measurement::Call& call : some.calls)
      events_.add(database::CallRecord{call.start_time, call.end_time, index_of(path_of(call.node))});
    for (const measurement::Message& message : some.messages) events_.add(message, first_rank);
    for (const measurement::Collective& part : some.collectives) events_.add(part);
  });
  events_.move_to(lists_);
}

// The watcher has names of its own.
PathId ProfileReader::path_of(const Sleeper& sleeper) {
  const ProcessData& names = *sleeper.names;
  PathId path = PathId::kRoot;
  uint64_t hash = 0;
  for (const measurement::Node& node : sleeper.path) {
    const FrameKey frame = frame_with(
        node, [&](auto id) { return catalog_.add_label(names.labels.at(id)); },
        [&](auto id) { return catalog_.add_source(names.sources.at(id), names.header.start_realtime); },
        [&](auto id) { return catalog_.add_module(names.modules.at(id)); });
    path = add_path(path, frame, hash = hash_after(hash, frame));
  }
  return path;
}

void ProfileReader::list_place(const ProcessData& process, const Sleeper* sleeper, uint32_t first_rank) {
  using Kind = database::PlaceRecord::Kind;
  if (data_.thread.is_main) {
    for (const auto [communicator, collectives] : process.memberships)
      list<database::MembershipRecord>().push_back({communicator, collectives});
  }
  if (data_.thread.end_time != 0 || data_.thread.role >= ProfileRole::kStandIn ||
      (sleeper && sleeper->thread.end_time != 0))
    return;
  for (const measurement::Awaited& each : data_.awaited) {
    list<database::AwaitedRecord>().push_back(
        {each.communicator, each.collective,
         each.peer < 0 ? -1 : static_cast<int32_t>(first_rank + each.peer), each.tag,
         each.direction == measurement::Direction::kSent, each.is_world});
  }
  auto& places = list<database::PlaceRecord>();
  const measurement::Whereabouts sample = data_.whereabouts.value_or(measurement::Whereabouts{});
  if (sleeper && says_more(sleeper->place, sample)) {
    const measurement::Whereabouts& sleep = sleeper->place;
    places.push_back({sleep.seen, index_of(path_of(*sleeper)), sleep.holder, Kind::kAsleep,
                      sleep.seen - std::min(sleep.seen, std::max(sleep.since, sample.seen)),
                      sleep.still_since ? sleep.seen - sleep.still_since : 0, sleep.longest_stay});
  }
  if (data_.whereabouts) {
    const bool has_mpi = sample.still_since != 0;
    places.push_back({sample.seen, index_of(path_of(sample.node)), 0,
                      has_mpi ? Kind::kSampledWithMpi : Kind::kSampled, 0,
                      has_mpi ? sample.seen - sample.still_since : 0, sample.longest_stay});
  }
  if (places.empty()) places.push_back({process.header.start_time});
}

// A queue that runs its commands out of order shows the one that began last.
void ProfileReader::list_gpu_work() {
  auto& points = list<database::v4::TracePoint>();
  uint64_t busy_until = 0;
  for (const database::CallRecord& work : std::get<Sequence<database::CallRecord>>(lists_)) {
    if (!points.empty() && busy_until >= work.start_time) points.pop_back();
    points.push_back({work.start_time, static_cast<uint32_t>(work.context)});
    points.push_back({busy_until = std::max(busy_until, work.end_time), index_of(PathId::kRoot)});
  }
}

void ProfileReader::list_cores() {
  const size_t cores = data_.cores.size() / 2 * 64;
  auto& ranges = list<database::CoreRecord>();
  for (size_t word = 0; word < data_.cores.size(); ++word) {
    for (uint64_t rest = data_.cores[word]; rest != 0; rest &= rest - 1) {
      const size_t bit = word * 64 + std::countr_zero(rest);
      const uint32_t core = bit % cores;
      const uint32_t was_seen = bit / cores;
      const bool goes_on =
          !ranges.empty() && ranges.back().last + 1 == core && ranges.back().was_seen == was_seen;
      if (!goes_on) ranges.push_back({core, core, was_seen});
      ranges.back().last = core;
    }
  }
}

// A trace point holds until the next. So a sample that is followed by a long gap, or by nothing, gets a
// second point one period later, which says that the thread is idle.
void ProfileReader::list_trace(const ProcessData& process) {
  // The period varies on purpose, and a timer waits for the next tick.
  constexpr uint64_t kPeriodsUntilIdle = 3;
  const std::span<const measurement::TimedSample> samples = data_.trace;
  if (samples.empty()) return;
  const auto metric = process.metrics.find(process.traced_metric);
  const measurement::Total& total = data_.totals[process.traced_metric];
  // The clock may tick more slowly than was asked for. An event that is no time has no period in nanoseconds.
  const bool is_time = metric != process.metrics.end() && metric->second.is_time();
  uint64_t period = is_time ? std::max(metric->second.period, total.amount / std::max(total.samples, 1U))
                            : median_gap(samples);
  period = std::clamp<uint64_t>(period, 1'000, 3'600'000'000'000);
  auto& points = list<database::v4::TracePoint>();
  auto& weights = list<database::WeightRecord>();
  sums_.has_thinned_trace |= samples.front().weight != 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].weight != 0) period = samples[i].weight;
    if (weights.empty() || weights.back().weight != period) weights.push_back({samples[i].time, period});
    points.push_back({samples[i].time, index_of(path_of(samples[i].node))});
    if (i + 1 == samples.size() || samples[i + 1].time - samples[i].time > kPeriodsUntilIdle * period)
      points.push_back({samples[i].time + period, index_of(PathId::kRoot)});
  }
}

void ProfileReader::finish(Measurements& all) {
  scratch_.close();
  all.catalog.merge(catalog_);
  all.sums.add(sums_);
  for (uint32_t i = 1; i < costs_.size(); ++i)
    all.paths.costs[all.paths.nodes[PathId{i}].frame] += costs_[PathId{i}];
}

}  // namespace plumbline::analyze
