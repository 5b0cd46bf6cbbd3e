// The traces, thinned to a bounded number of threads, samples, MPI calls and messages.
#include "hpcprof/query/timeline.hpp"

#include <boost/iterator/counting_iterator.hpp>
#include <map>

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostLanes = 1000;
constexpr size_t kMostCalls = 12'000;
constexpr size_t kMostMessages = 6'000;
constexpr int64_t kUnknownNode = -1;

// Evenly spaced, but in runs of neighbours, so that a stride does not hit the same thread of every rank.
std::vector<uint32_t> thin_lanes(std::vector<uint32_t> all) {
  constexpr size_t kRun = 8;
  if (all.size() <= kMostLanes) return all;
  constexpr size_t kRuns = kMostLanes / kRun;
  std::vector<uint32_t> kept;
  for (size_t run = 0; run < kRuns; ++run) {
    const auto first = all.begin() + run * (all.size() - kRun) / (kRuns - 1);
    kept.insert(kept.end(), first, first + kRun);
  }
  return kept;
}

// Of each few neighbours, keeps the one that lasts longest.
template <class Record, class Duration>
bool thin_records(std::vector<Record>& records, size_t most, Duration duration) {
  const Bins bins(records.size(), most);
  for (size_t bin = 0; bin < bins.size; ++bin) {
    const std::span some(&records[bins.first(bin)], &records[bins.last(bin)] + 1);
    records[bin] = *std::ranges::max_element(some, {}, duration);
  }
  records.resize(bins.size);
  return bins.are_shared();
}

class Lanes {
 public:
  explicit Lanes(const Excerpt& excerpt) : excerpt_(excerpt), timeline_(excerpt.run) {
    const Metric& metric = *excerpt.metrics().front();
    const ByProfile own = own_costs(excerpt.run, metric);
    const ByProfile all = excerpt.run.by_profile(metric, kRoot);
    std::vector<uint32_t> tracks;
    for (uint32_t i = 0; i < timeline_.tracks().size(); ++i) {
      const Timeline::Track& track = timeline_.tracks()[i];
      if (track.points.count == 0) continue;
      const bool is_of_mpi = own[track.profile] == 0 && all[track.profile] > 0;
      has_mpi_threads_ |= is_of_mpi;
      if (!is_of_mpi) tracks.push_back(i);
    }
    traced_threads_ = tracks.size();
    constexpr double kWholeSeconds = 15;
    is_thinned_ = excerpt.run.facts().is_trace_thinned && excerpt.run.job().wall_seconds() > kWholeSeconds;
    lanes_ = thin_lanes(std::move(tracks));
    for (size_t lane = 0; lane < lanes_.size(); ++lane) lane_of_[lanes_[lane]] = lane;
  }

  json::value describe() {
    json::array lanes = array_of(lanes_, [&](uint32_t track) {
      json::object lane{{"name", text(timeline_.name(track))}};
      lane["samples"] = describe_samples(track);
      timeline_.finish(track);
      lane["calls"] = describe_calls(track);
      lane["messages"] = describe_messages(track);
      return lane;
    });
    return json::object{
        {"end", offset(timeline_.last_time())}, {"lanes", std::move(lanes)}, {"omitted", omitted()}};
  }

 private:
  // In microseconds. MPI calls can precede the first sample.
  int64_t offset(uint64_t time) const { return static_cast<int64_t>(time - timeline_.first_time()) / 1000; }

  size_t per_lane(size_t total) const { return std::max<size_t>(total / lanes_.size(), 1); }
  size_t most_samples() const { return per_lane(std::clamp<size_t>(400 * lanes_.size(), 60'000, 400'000)); }

  int64_t number_of(NodeId node) const {
    return node == kNo<NodeId> ? kUnknownNode : excerpt_.node_number(node);
  }

  // Pairs of the time since the last change and the new node.
  json::array describe_samples(uint32_t track) {
    json::array changes;
    int64_t last_time = 0;
    int64_t last_node = 0;
    const auto change = [&](uint64_t time, int64_t node) {
      if (node == last_node) return;
      changes.insert(changes.end(), {offset(time) - last_time, node});
      last_time = offset(time);
      last_node = node;
    };
    const auto& points = timeline_.tracks()[track].points;
    const uint64_t count = points.count;
    const uint64_t first = points[0].time;
    const uint64_t last = points[count - 1].time;
    if (count <= most_samples()) {
      for (uint64_t i = 0; i < count; ++i) {
        const auto [time, node, context] = timeline_.sample(track, i);
        change(time, number_of(node));
      }
    } else {
      // Each slot shows what ran at its middle, which favours no function.
      const double slot = static_cast<double>(last - first) / most_samples();
      longest_slot_ = std::max(longest_slot_, slot);
      using Index = boost::counting_iterator<uint64_t>;
      for (size_t i = 0; i < most_samples(); ++i) {
        const uint64_t middle = first + static_cast<uint64_t>((i + 0.5) * slot);
        const uint64_t next = *std::partition_point(
            Index(1), Index(count), [&](uint64_t index) { return points[index].time <= middle; });
        change(first + static_cast<uint64_t>(i * slot), number_of(timeline_.sample(track, next - 1).node));
      }
    }
    change(last, 0);
    return changes;
  }

  // Triples of start, duration and node.
  json::array describe_calls(uint32_t track) {
    std::vector<Timeline::Call> calls = timeline_.calls(track);
    const auto duration = [](const Timeline::Call& call) { return call.end - call.start; };
    are_calls_thinned_ |= thin_records(calls, per_lane(kMostCalls), duration);
    json::array triples;
    for (const Timeline::Call& call : calls)
      triples.insert(triples.end(), {offset(call.start), duration(call) / 1000, number_of(call.node)});
    return triples;
  }

  // Triples of the sender's lane, the time of sending and the duration.
  json::array describe_messages(uint32_t track) {
    std::vector<Timeline::Message> messages = timeline_.received(track);
    std::erase_if(messages, [&](const auto& message) { return !lane_of_.contains(message.sender); });
    const auto duration = [&](const auto& message) {
      return offset(message.receive_time) - offset(message.send_time);
    };
    are_messages_thinned_ |= thin_records(messages, per_lane(kMostMessages), duration);
    json::array triples;
    for (const auto& message : messages)
      triples.insert(triples.end(),
                     {lane_of_.at(message.sender), offset(message.send_time), duration(message)});
    return triples;
  }

  std::string omitted() const {
    std::string words = has_mpi_threads_ ? "The timeline leaves out MPI's own threads. " : "";
    if (is_thinned_) words += "Without prof-run -t, a long thread's timeline has only some of its samples. ";
    if (lanes_.size() < traced_threads_) {
      words += "The timeline has " + count_text(lanes_.size()) + " of " + counted(traced_threads_, "thread") +
               ", evenly spread. ";
    }
    if (longest_slot_ > 0)
      words += "Long traces are binned, to steps of up to " + seconds_text(longest_slot_ / 1e9) + ". ";
    if (are_calls_thinned_)
      words += "A thread's timeline has " + count_text(per_lane(kMostCalls)) + " of its longer MPI calls. ";
    if (are_messages_thinned_)
      words += "A thread's timeline has " + count_text(per_lane(kMostMessages)) + " of its slower messages. ";
    return words;
  }

  const Excerpt& excerpt_;
  Timeline timeline_;
  std::vector<uint32_t> lanes_;  // Their tracks.
  std::map<uint32_t, size_t> lane_of_;
  size_t traced_threads_ = 0;
  double longest_slot_ = 0;
  bool has_mpi_threads_ = false;
  bool is_thinned_ = false;
  bool are_calls_thinned_ = false;
  bool are_messages_thinned_ = false;
};

}  // namespace

json::value timeline_part(const Excerpt& excerpt) {
  if (Timeline::exists(excerpt.run)) return Lanes(excerpt).describe();
  return json::object{{"end", 0}, {"lanes", json::array()}, {"omitted", ""}};
}

}  // namespace plumbline::report::viewer
