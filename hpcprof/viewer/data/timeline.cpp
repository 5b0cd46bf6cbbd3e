// The traces, thinned to a bounded number of threads, samples, MPI calls and messages.
#include "hpcprof/query/timeline.hpp"

#include <boost/iterator/counting_iterator.hpp>

#include "hpcprof/viewer/data/packer.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostLanes = 12'000;
constexpr size_t kMostCalls = 80'000;
constexpr size_t kMostMessages = 6'000;
constexpr size_t kMostCriticalStretches = 20'000;
constexpr uint32_t kNoLane = UINT32_MAX;

// At most `most` of some records: of each few neighbours, the one that lasts longest.
template <class Record>
std::vector<Record> thin(Sequence<Record> all, size_t most, const auto& duration, bool& was_thinned) {
  std::vector<Record> kept;
  const auto shrink_to = [&](size_t size) {
    const Bins bins(kept.size(), size);
    for (size_t bin = 0; bin < bins.size; ++bin) {
      const std::span some(&kept[bins.first(bin)], &kept[bins.last(bin)] + 1);
      kept[bin] = *std::ranges::max_element(some, {}, duration);
    }
    kept.resize(bins.size);
    was_thinned |= bins.are_shared();
  };
  // Their number is not known in advance, so each stands for twice as many whenever there are too many.
  for (size_t neighbours = 1; !all.empty();) {
    kept.push_back(all.take());
    for (size_t i = 1; i < neighbours && !all.empty(); ++i, all.pop()) {
      if (duration(all.front()) > duration(kept.back())) kept.back() = all.front();
    }
    if (kept.size() < 4 * most) continue;
    shrink_to(2 * most);
    neighbours *= 2;
  }
  shrink_to(most);
  return kept;
}

// The records of all lanes, each lane's after their count.
class LaneRecords {
 public:
  Packer& next() {
    ++in_lane_;
    return lane_;
  }

  void end_lane() {
    count_ += in_lane_;
    all_.whole(std::exchange(in_lane_, 0));
    all_.append(std::exchange(lane_, {}));
  }

  json::string base64() const {
    Packer packer;
    packer.whole(count_);
    packer.append(all_);
    return packer.base64();
  }

 private:
  Packer all_;
  Packer lane_;
  size_t count_ = 0;
  size_t in_lane_ = 0;
};

// How many each may keep, if those that have few leave the rest of `total` to the others.
size_t fair_share(std::vector<size_t> counts, size_t total) {
  std::ranges::sort(counts);
  for (size_t i = 0; i < counts.size(); total -= counts[i++]) {
    if (counts[i] * (counts.size() - i) > total) return std::max<size_t>(total / (counts.size() - i), 1);
  }
  return SIZE_MAX;
}

class Lanes {
 public:
  explicit Lanes(const Contents& contents)
      : contents_(contents), timeline_(contents.run), lane_of_(timeline_.tracks().size(), kNoLane) {
    const Run& run = contents.run;
    const double before = std::max(run.selection().from.value_or(0), 0.0);
    origin_ =
        run.facts().is_timed ? run.facts().start_time : timeline_.first_time() - std::llround(before * 1e9);
    choose_lanes();
    std::vector<size_t> counts;
    for (const uint32_t track : tracks_) counts.push_back(timeline_.tracks()[track].points.count);
    most_samples_ = fair_share(counts, std::clamp<size_t>(400 * tracks_.size(), 80'000, 600'000));
  }

  json::value describe() {
    for (const uint32_t track : tracks_) {
      add_samples(track);
      timeline_.finish(track);
      add_calls(track);
      add_messages(track);
    }
    const Run& run = contents_.run;
    const auto group = [&](uint32_t track) {
      return contents_.cells.group_of(timeline_.tracks()[track].profile);
    };
    const auto is_stream = [&](uint32_t track) {
      return static_cast<int>(run.job().profiles[timeline_.tracks()[track].profile].role ==
                              ProfileRole::kGpuStream);
    };
    const bool has_all = tracks_.size() == traced_threads_ && !run.selection().cuts_profiles();
    return json::object{
        {"start", std::llround(std::max(run.selection().from.value_or(0), 0.0) * 1e6)},
        {"end", microseconds(timeline_.last_time())},
        {"names", array_of(tracks_, [&](uint32_t track) { return text(timeline_.name(track)); })},
        {"groups", array_of(tracks_, group)},
        {"areStreams", array_of(tracks_, is_stream)},
        {"points", points_.base64()},
        {"calls", calls_.base64()},
        {"criticalPath", pack_critical_path()},
        {"messages", std::move(messages_)},
        {"hasAllSamples", has_all && longest_slot_ == 0},
        {"hasAllCalls", has_calls_ && tracks_.size() == traced_threads_ && !are_calls_thinned_},
        {"omitted", omitted()}};
  }

 private:
  uint64_t nanoseconds(uint64_t time) const { return time - std::min(time, origin_); }
  uint64_t microseconds(uint64_t time) const { return nanoseconds(time) / 1000; }
  size_t per_lane(size_t total) const {
    return std::max<size_t>(total / std::max<size_t>(tracks_.size(), 1), 1);
  }

  // One more than its place; 0 for an unknown one.
  uint64_t spot_code(ContextIndex context) const {
    return context == kNo<ContextIndex> ? 0 : contents_.spots.of(context) + 1;
  }

  // Each group keeps some, or its costs could not be divided by time.
  void choose_lanes() {
    const std::vector<Group>& groups = contents_.cells.groups();
    for (size_t i = 0; i < groups.size(); ++i) {
      std::vector<uint32_t> tracks;
      for (const ProfileId profile : groups[i].profiles) {
        const std::optional<uint32_t> track = timeline_.track_of(profile);
        if (track && (timeline_.tracks()[*track].points.count > 0 || !timeline_.calls(*track).empty()))
          tracks.push_back(*track);
      }
      traced_threads_ += tracks.size();
      const bool all_fit = contents_.run.job().selected.size() <= kMostLanes;
      const Bins bins(tracks.size(), all_fit ? SIZE_MAX : std::max<size_t>(kMostLanes / groups.size(), 1));
      // The choice turns from one group to the next, so that it is not the same thread of every rank.
      for (size_t bin = 0; bin < bins.size; ++bin) {
        const uint32_t track = tracks[bins.first(bin) + (i + bin) % (bins.last(bin) - bins.first(bin) + 1)];
        lane_of_[track] = tracks_.size();
        tracks_.push_back(track);
      }
    }
  }

  void add_samples(uint32_t track) {
    uint64_t last_time = 0;
    double last_weight = 0;
    const auto add = [&](uint64_t time, ContextIndex context, double weight) {
      Packer& packer = points_.next();
      packer.whole(microseconds(time) - std::exchange(last_time, microseconds(time)));
      packer.whole(2 * spot_code(context) + (weight != last_weight));
      if (weight != last_weight) packer.real(last_weight = weight);
    };
    const auto& points = timeline_.tracks()[track].points;
    const uint64_t count = points.count;
    if (count <= most_samples_) {
      const std::vector<database::WeightRecord> weights = timeline_.weights(track);
      auto weight = weights.begin();
      for (uint64_t i = 0; i < count; ++i) {
        const Timeline::Sample sample = timeline_.sample(track, i);
        while (weights.end() - weight > 1 && weight[1].time <= sample.time) ++weight;
        add(sample.time, sample.context, weights.empty() ? 1 : std::max<double>(weight->weight, 1));
      }
    } else {
      // Each slot shows what ran at its middle, which favours no function.
      const uint64_t first = points[0].time;
      const uint64_t last = std::max(first, points[count - 1].time);
      const double slot = static_cast<double>(last - first) / most_samples_;
      longest_slot_ = std::max({longest_slot_, slot, 1.0});
      using Index = boost::counting_iterator<uint64_t>;
      for (size_t i = 0; i < most_samples_; ++i) {
        const uint64_t middle = first + static_cast<uint64_t>((i + 0.5) * slot);
        const uint64_t next = *std::partition_point(
            Index(1), Index(count), [&](uint64_t index) { return points[index].time <= middle; });
        add(first + static_cast<uint64_t>(i * slot), timeline_.sample(track, next - 1).context,
            std::max(slot, 1.0));
      }
      add(last, database::kRootContext, last_weight);
    }
    points_.end_lane();
  }

  void add_calls(uint32_t track) {
    const auto duration = [](const Timeline::Call& call) {
      return call.end - std::min(call.start, call.end);
    };
    const size_t callers = std::max<size_t>(std::min(contents_.run.job().ranks.size(), tracks_.size()), 1);
    // A thread that is not a rank's main one seldom makes many calls.
    const bool is_main = contents_.run.job().profiles[timeline_.tracks()[track].profile].is_main;
    const size_t most = is_main ? std::max<size_t>(kMostCalls / callers, 1) : per_lane(kMostCalls);
    const std::vector<Timeline::Call> calls =
        thin(timeline_.calls(track), most, duration, are_calls_thinned_);
    has_calls_ |= !calls.empty();
    uint64_t last = 0;
    for (const Timeline::Call& call : calls) {
      Packer& packer = calls_.next();
      const uint64_t start = std::max(last, nanoseconds(call.start));
      packer.whole(start - std::exchange(last, start));
      packer.whole(duration(call));
      packer.whole(spot_code(call.context));
    }
    calls_.end_lane();
  }

  void add_messages(uint32_t track) {
    auto messages = timeline_.received(track).into<Timeline::Message>([&](const auto& message, auto& shown) {
      if (lane_of_[message.sender] != kNoLane) shown.push_back(message);
    });
    const auto duration = [&](const auto& message) {
      return static_cast<int64_t>(microseconds(message.receive_time) - microseconds(message.send_time));
    };
    for (const auto& message :
         thin(std::move(messages), per_lane(kMostMessages), duration, are_messages_thinned_))
      messages_.insert(messages_.end(), {lane_of_[message.sender], lane_of_[track],
                                         microseconds(message.send_time), duration(message)});
  }

  json::string pack_critical_path() {
    auto all = timeline_.critical_path().into<Timeline::Stretch>([&](const auto& stretch, auto& shown) {
      if (lane_of_[stretch.track] != kNoLane) shown.push_back(stretch);
    });
    const auto duration = [](const Timeline::Stretch& each) { return each.end - each.start; };
    const std::vector<Timeline::Stretch> path =
        thin(std::move(all), kMostCriticalStretches, duration, is_path_thinned_);
    Packer packer;
    packer.whole(path.size());
    uint64_t time = 0;
    for (const Timeline::Stretch& stretch : path) {
      packer.whole(lane_of_[stretch.track]);
      for (const uint64_t edge : {stretch.start, stretch.end}) {
        const uint64_t next = std::max(time, microseconds(edge));
        packer.whole(next - std::exchange(time, next));
      }
    }
    return packer.base64();
  }

  std::string omitted() const {
    constexpr double kWholeSeconds = 15;
    const Run& run = contents_.run;
    std::string words;
    if (run.facts().is_trace_thinned && run.job().wall_seconds() > kWholeSeconds)
      words += "Without prof-run -t, a long thread's timeline has only some of its samples. ";
    if (tracks_.size() < traced_threads_)
      words += "The timeline has " + count_text(tracks_.size()) + " of " +
               counted(traced_threads_, "thread") + ", evenly spread. ";
    if (longest_slot_ > 0)
      words += "Long traces are binned, to steps of up to " + seconds_text(longest_slot_ / 1e9) + ". ";
    if (are_calls_thinned_) words += "The timeline has only the longer MPI calls. ";
    if (are_messages_thinned_)
      words += "A thread's timeline has " + count_text(per_lane(kMostMessages)) + " of its slower messages. ";
    if (is_path_thinned_) words += "The critical path has only its longer stretches. ";
    return words;
  }

  const Contents& contents_;
  Timeline timeline_;
  uint64_t origin_ = 0;
  std::vector<uint32_t> tracks_;   // By lane.
  std::vector<uint32_t> lane_of_;  // By track.
  LaneRecords points_;
  LaneRecords calls_;
  json::array messages_;
  size_t traced_threads_ = 0;
  size_t most_samples_ = 0;  // Of a lane.
  double longest_slot_ = 0;
  bool has_calls_ = false;
  bool are_calls_thinned_ = false;
  bool are_messages_thinned_ = false;
  bool is_path_thinned_ = false;
};

}  // namespace

json::value timeline_part(const Contents& contents) {
  if (Timeline::exists(contents.run)) return Lanes(contents).describe();
  const json::string none = LaneRecords().base64();
  return json::object{{"start", 0},
                      {"end", 0},
                      {"names", json::array()},
                      {"groups", json::array()},
                      {"areStreams", json::array()},
                      {"points", none},
                      {"calls", none},
                      {"criticalPath", none},
                      {"messages", json::array()},
                      {"hasAllSamples", true},
                      {"hasAllCalls", false},
                      {"omitted", ""}};
}

}  // namespace plumbline::report::viewer
