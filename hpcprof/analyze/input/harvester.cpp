#include "hpcprof/analyze/input/harvester.hpp"

#include <algorithm>

#include "hpcprof/analyze/add_up.hpp"
#include "hpcprof/analyze/timeline/idle.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

using measurement::NodeId;
using measurement::NodeKind;
using measurement::ProcessData;

// Zeros must not hash to zero, which is the root.
constexpr uint64_t kHashSeed = 0x243F6A8885A308D3;

bool is_generated(const measurement::Node& node) {
  return node.kind == NodeKind::kFrame && node.module == measurement::kNoModule;
}

ImageFacts facts_of(const measurement::Header& header, const InputFile& file) {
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
          .mpi_ready_time = header.mpi_ready_time,
          .last_time = std::max(header.start_time, header.end_time),
          .peak_resident_bytes = header.peak_resident_bytes,
          .peak_heap_bytes = header.peak_heap_bytes};
}

}  // namespace

ImageFacts Harvester::read(const InputFile& file, const Piece& piece,
                           std::vector<HarvestedProfile>& profiles) {
  measurement::Reader reader(file.path, piece.begin, piece.end);
  const ProcessData& process = reader.process();
  const measurement::Header& header = process.header;
  learn_names(process);
  if (piece.begin == 0) {
    const uint64_t transferred = header.bytes_transferred_plus_one;
    sums_.add({header.dropped_samples, header.unwinder_checks, header.unwinder_disagreements,
               header.process_fraction > 0 ? header.process_fraction : 1, transferred - (transferred > 0),
               transferred == 0});
    for (const std::string& note : process.notes) ++catalog_.notes[to_utf8(note)];
  }

  ImageFacts image = facts_of(header, file);
  profiles.reserve(reader.thread_count());
  for (size_t thread = 0; thread < reader.thread_count(); ++thread) {
    reader.read_thread(thread, data_);
    place_nodes();
    list_costs(process);
    list_events(process, file.first_rank);
    profiles.push_back({data_.thread, renumbered_snapshots(), stash_.add(lists_), piece.file});
    image.cost += data_.totals[leading_metric_].amount;
    image.last_time =
        std::max({image.last_time, data_.thread.last_time, data_.thread.end_time, data_.thread.ledger.until});
    for (const measurement::Snapshot& snapshot : data_.snapshots)
      image.last_time = std::max(image.last_time, snapshot.time);
  }
  if (reader.unknown_records() > 0)
    catalog_.notes["Some records were written by a later release of Plumbline, and are left out."] = 1;
  image.file = piece.file;
  image.profiles = reader.thread_count();
  image.damage = reader.damage();
  image.host = catalog_.add_text(header.host);
  const std::vector<std::string> command = without_secrets(process.command);
  image.command = catalog_.add_text(command_line(command));
  image.program = catalog_.add_text(command_line(std::span(command).first(command.empty() ? 0 : 1)));
  return image;
}

void Harvester::learn_names(const ProcessData& process) {
  module_keys_.clear();
  label_keys_.clear();
  region_numbers_.clear();
  for (const auto& [id, module] : process.modules) module_keys_[id] = catalog_.add_module(module);
  for (const auto& [id, label] : process.labels) label_keys_[id] = catalog_.add_text(label.name);
  for (const auto& [id, metric] : process.metrics)
    metric_numbers_[id] = metrics_.number(catalog_.add_metric(index_of(id), metric));
  for (const auto& [id, region] : process.regions) {
    const Key parent =
        region.parent != measurement::kNoRegion ? regions_.items()[region_numbers_[region.parent]] : 0;
    region_numbers_[id] = regions_.number(catalog_.add_region(parent, region.name));
  }
  leading_metric_ = process.traced_metric;
}

void Harvester::place_nodes() {
  const auto& nodes = data_.nodes;
  places_.resize(nodes.size());
  for (const NodeId i : nodes.ids(1)) {
    const measurement::Node& node = nodes[i];
    Place place = places_[node.parent];
    if (node.kind == NodeKind::kRegion) {
      place.region = region_numbers_[node.region()];
    } else if (node.kind == NodeKind::kSizeClass) {
      place.size_bits = node.value;
    } else if (node.kind <= NodeKind::kLabel && !(is_generated(node) && is_generated(nodes[place.frame]))) {
      const Site site = site_of(node);
      place.frame = i;
      place.hash = hash_combine(hash_combine(place.hash + kHashSeed, site.module), site.value);
    }
    places_[i] = place;
  }
}

Site Harvester::site_of(const measurement::Node& node) const {
  if (node.kind == NodeKind::kEntry) return {Site::kEntry, node.value};
  if (node.kind == NodeKind::kLabel) return {Site::kLabel, label_keys_.at(node.label())};
  // The addresses of generated code mean nothing once the process is gone.
  if (is_generated(node)) return {Site::kGenerated, 0};
  return {module_keys_.at(node.module), node.value};
}

// Only the nodes that something refers to become paths.
uint32_t Harvester::path_of(NodeId node) {
  new_frames_.clear();
  NodeId frame = places_[node].frame;
  auto known = paths_by_hash_.find(places_[frame].hash);
  for (; known == paths_by_hash_.end(); known = paths_by_hash_.find(places_[frame].hash)) {
    new_frames_.push_back(frame);
    frame = places_[data_.nodes[frame].parent].frame;
  }
  uint32_t path = known->second;
  for (auto added = new_frames_.rbegin(); added != new_frames_.rend(); ++added) {
    path = paths_.child(path, site_of(data_.nodes[*added]), places_[*added].hash);
    paths_by_hash_.emplace(places_[*added].hash, path);
  }
  if (path >= weights_.size()) weights_.resize(path + 1);
  return path;
}

void Harvester::list_costs(const ProcessData& process) {
  auto& regions = list<database::RegionRecord>();
  for (const measurement::Cost& cost : data_.costs) {
    const Place& place = places_[cost.node];
    const uint32_t path = path_of(cost.node);
    const uint32_t metric = metric_numbers_[cost.metric];
    list<PathCost>().push_back({path, metric, cost.amount});
    if (cost.metric == leading_metric_) weights_[path] += cost.amount;
    if (place.region != Place::kNone) regions.push_back({place.region, metric, cost.amount});
    if (place.size_bits != Place::kNone) {
      list<database::SizeRecord>().push_back(
          {path, static_cast<uint16_t>(place.size_bits), static_cast<uint16_t>(metric), cost.amount});
    }
  }
  // By keys, since our numbers depend on which files this thread happened to read.
  add_up(regions, [&](const database::RegionRecord& record) {
    return std::pair(regions_.items()[record.region], metrics_.items()[record.metric]);
  });

  for (const auto& [id, metric] : process.metrics) {
    const measurement::Total& total = data_.totals[id];
    const bool is_owed = std::ranges::count(data_.snapshots, id, &measurement::Snapshot::metric) > 0;
    if (total.amount == 0 && total.samples == 0 && !is_owed) continue;
    list<database::TotalRecord>().push_back(
        {metric_numbers_[id], total.amount, total.samples, total.partial_samples});
    database::MetricFacts& facts = catalog_.metrics[metrics_.items()[metric_numbers_[id]]].facts;
    facts.amount += total.amount;
    facts.samples += total.samples;
    facts.partial_samples += total.partial_samples;
  }
}

void Harvester::list_events(const ProcessData& process, uint32_t first_rank) {
  for (const measurement::Peer& peer : data_.peers) {
    list<database::PeerRecord>().push_back({first_rank + peer.rank_plus_one - 1, peer.messages, peer.bytes});
  }
  for (const measurement::Call& call : data_.calls) {
    list<database::CallRecord>().push_back({call.start_time, call.end_time, path_of(call.node)});
  }
  std::ranges::stable_sort(list<database::CallRecord>(), {}, &database::CallRecord::start_time);

  for (const measurement::Message& message : data_.messages) {
    const auto peer = static_cast<int32_t>(first_rank + message.peer);
    const MessageEnd end{peer, message.tag, message.communicator, message.order, message.time, message.bytes};
    if (message.direction == measurement::Direction::kSent) {
      list<Send>().push_back({end});
    } else {
      list<Receive>().push_back({end});
    }
  }
  std::ranges::stable_sort(list<Send>(), {}, &Send::peer);

  if (data_.trace.empty()) return;
  for (measurement::TimedSample& sample : data_.trace) sample.node = NodeId{path_of(sample.node)};
  const auto metric = process.metrics.find(leading_metric_);
  const bool is_time =
      metric != process.metrics.end() && metric->second.unit == measurement::Unit::kNanoseconds;
  const measurement::Total& total = data_.totals[leading_metric_];
  // The clock may tick more slowly than was asked for.
  const uint64_t period = is_time
                              ? std::max(metric->second.period, total.amount / std::max(total.samples, 1U))
                              : median_gap(data_.trace);
  mark_idle(data_.trace, period, list<database::v4::TracePoint>());
}

std::vector<measurement::Snapshot> Harvester::renumbered_snapshots() {
  for (measurement::Snapshot& snapshot : data_.snapshots) {
    snapshot.node = NodeId{path_of(snapshot.node)};
    snapshot.metric = measurement::MetricId{metric_numbers_[snapshot.metric]};
  }
  return data_.snapshots;
}

void Harvester::finish(Harvest& all) {
  stash_.close();
  all.catalog.merge(catalog_);
  all.sums.add(sums_);
  all.stashes.push_back({metrics_.take(), regions_.take()});
  for (size_t path = 1; path < weights_.size(); ++path)
    all.paths.weights[all.paths.nodes[path].site] += weights_[path];
}

}  // namespace plumbline::analyze
