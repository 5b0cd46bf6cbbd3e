#include "hpcprof/query/timeline.hpp"

#include <boost/iterator/counting_iterator.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace plumbline::report {

Timeline::Timeline(const Run& run) : run_(run), track_of_(run.job().profiles.size()) {
  if (!exists(run)) {
    throw Error(run.facts().folder.string() + " has no trace, which this export is made from.",
                "Measure with `prof-run -t`, or export to pprof, speedscope or folded.");
  }
  traces_ = run.reader_.traces();
  const Job& job = run.job();
  for (const database::Traces::Trace& trace : std::exchange(traces_.list, {})) {
    if (std::ranges::binary_search(job.selected, trace.profile)) tracks_.push_back({trace});
  }
  // A rank is one process here, even if it went through exec.
  const auto process_of = [&](const Track& track) {
    const Profile& profile = job.profiles[track.profile];
    return std::tuple(profile.rank_id.value_or(UINT32_MAX), profile.host,
                      profile.rank_id ? 0 : profile.process);
  };
  std::ranges::stable_sort(tracks_, {}, [&](const Track& track) {
    return std::pair(process_of(track), job.profiles[track.profile].thread_id.value_or(UINT32_MAX));
  });

  const std::vector<std::string>& names = run.facts().hosts;
  std::map<uint32_t, uint32_t> host_numbers;
  for (uint32_t i = 0; i < tracks_.size(); ++i) {
    if (i == 0 || process_of(tracks_[i]) != process_of(tracks_[i - 1])) {
      const Profile& first = job.profiles[tracks_[i].profile];
      const auto [host, is_new] = host_numbers.try_emplace(first.host, hosts_.size());
      if (is_new)
        hosts_.push_back(first.host < names.size() ? names[first.host]
                                                   : "node " + std::to_string(first.host));
      processes_.push_back(
          {(first.rank_id ? "rank " : "process ") + std::to_string(first.rank_id.value_or(first.process)),
           first.rank_id, host->second, i});
    }
    ++processes_.back().tracks;
    tracks_[i].process = processes_.size() - 1;
    track_of_[index_of(tracks_[i].profile)] = i;
  }
}

NodeId Timeline::node_of(uint32_t id) const {
  const std::optional<ContextIndex> context = contexts_.find(id);
  return context ? tree_.node_of(*context) : kNo<NodeId>;
}

Timeline::Sample Timeline::sample(uint32_t track, uint64_t index) const {
  const auto& points = tracks_[track].points;
  const auto point = points[index];
  if (index > 0 && point.time < points[index - 1].time) traces_.file->damaged("a trace runs backwards");
  return {point.time, node_of(point.context)};
}

std::vector<Timeline::WeighedSample> Timeline::weighed_samples(ProfileId profile, uint64_t from,
                                                               uint64_t until) const {
  const std::optional<uint32_t> track = track_of(profile);
  const std::vector<database::WeightRecord> weights = weights_[profile];
  if (!track || weights.empty()) return {};
  const auto& points = tracks_[*track].points;
  using Index = boost::counting_iterator<uint64_t>;
  uint64_t index =
      *std::partition_point(Index(0), Index(points.count), [&](uint64_t i) { return points[i].time < from; });

  std::vector<WeighedSample> samples;
  for (auto weight = weights.begin(); index < points.count; ++index) {
    const auto [time, node] = sample(*track, index);
    if (time >= until) break;
    while (weight + 1 != weights.end() && weight[1].time <= time) ++weight;
    if (node == kRoot || node == kNo<NodeId>) continue;
    samples.push_back({database::seconds_between(run_.facts().start_time, time),
                       static_cast<float>(std::max<uint64_t>(weight->weight, 1) / 1e9), node});
  }
  finish(*track);
  return samples;
}

std::vector<Timeline::Call> Timeline::calls(uint32_t track) const {
  std::vector<Call> calls;
  for (const auto [start, end, context] : calls_[tracks_[track].profile])
    calls.push_back({start, end, node_of(context)});
  return calls;
}

std::vector<Timeline::Message> Timeline::received(uint32_t track) const {
  std::vector<Message> messages;
  for (const database::MessageRecord& record : messages_[tracks_[track].profile]) {
    const auto sender = record.sender < track_of_.size() ? track_of_[record.sender] : std::nullopt;
    if (sender) messages.emplace_back(Message{record, track}).sender = *sender;
  }
  return messages;
}

void Timeline::finish(uint32_t track) const {
  traces_.file->count_as_read(tracks_[track].points.count * tracks_[track].points.stride);
}

}  // namespace plumbline::report
