#include "hpcprof/query/timeline.hpp"

#include <boost/iterator/counting_iterator.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace plumbline::report {

namespace {

uint64_t first_from(const database::Records<database::v4::TracePoint>& points, uint64_t time) {
  using Index = boost::counting_iterator<uint64_t>;
  return *std::partition_point(Index(0), Index(points.count),
                               [&](uint64_t i) { return points[i].time < time; });
}

}  // namespace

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
  if (run.selection().is_by_time()) {
    auto& [traces, first, last] = traces_.header;
    first = std::clamp<uint64_t>(first, filter_.from(), filter_.until());
    last = std::clamp<uint64_t>(last, filter_.from(), filter_.until());
    for (Track& track : tracks_) {
      track.points.count = first_from(track.points, filter_.until());
      const uint64_t before = first_from(track.points, filter_.from());
      track.points.first += before * track.points.stride;
      track.points.count -= before;
    }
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

Timeline::Sample Timeline::at(uint64_t time, uint32_t id) const {
  const std::optional<ContextIndex> context = contexts_.find(id);
  if (!filter_.keeps(context.value_or(database::kRootContext))) return {time, kRoot, database::kRootContext};
  return {time, context ? tree_.node_of(*context) : kNo<NodeId>, context.value_or(kNo<ContextIndex>)};
}

Timeline::Sample Timeline::sample(uint32_t track, uint64_t index) const {
  const auto& points = tracks_[track].points;
  const auto point = points[index];
  if (index > 0 && point.time < points[index - 1].time) traces_.file->damaged("a trace runs backwards");
  return at(point.time, point.context);
}

std::vector<Timeline::WeighedSample> Timeline::weighed_samples(ProfileId profile, uint64_t from,
                                                               uint64_t until) const {
  const std::optional<uint32_t> track = track_of(profile);
  const std::vector<database::WeightRecord> weights = weights_[profile];
  if (!track || weights.empty()) return {};
  const auto& points = tracks_[*track].points;
  uint64_t index = first_from(points, from);

  std::vector<WeighedSample> samples;
  for (auto weight = weights.begin(); index < points.count; ++index) {
    const auto [time, node, context] = sample(*track, index);
    if (time >= until) break;
    while (weight + 1 != weights.end() && weight[1].time <= time) ++weight;
    if (node == kRoot || node == kNo<NodeId>) continue;
    samples.push_back({database::seconds_between(run_.facts().start_time, time),
                       static_cast<float>(std::max<uint64_t>(weight->weight, 1) / 1e9), node, context});
  }
  finish(*track);
  return samples;
}

Sequence<Timeline::Stretch> Timeline::critical_path() const {
  return critical_path_.sequence().into<Stretch>([this](const database::CriticalRecord& record, auto& path) {
    const auto [start, end, profile] = record;
    run_.facts().require(profile < track_of_.size() && start <= end, record.kTable);
    if (track_of_[profile] && start < filter_.until() && end >= filter_.from())
      path.push_back({std::max(start, filter_.from()), std::min(end, filter_.until()), *track_of_[profile]});
  });
}

Sequence<Timeline::Call> Timeline::calls(uint32_t track) const {
  return calls_.sequence(tracks_[track].profile)
      .into<Call>([this](const database::CallRecord& record, auto& calls) {
        const auto [start, end, context] = record;
        const Sample begun = at(start, context);
        if (begun.node != kRoot && start < filter_.until() && end >= filter_.from())
          calls.push_back(
              {std::max(start, filter_.from()), std::min(end, filter_.until()), begun.node, begun.context});
      });
}

Sequence<Timeline::Message> Timeline::received(uint32_t track) const {
  const bool is_by_path = run_.selection().is_by_path();
  auto select = [this, track, is_by_path, kept = is_by_path ? calls(track) : Sequence<Call>()](
                    const database::MessageRecord& record, auto& messages) mutable {
    if (record.send_time < filter_.from() || record.receive_time >= filter_.until()) return;
    while (!kept.empty() && kept.front().end < record.receive_time) kept.pop();
    if (is_by_path && (kept.empty() || kept.front().start > record.receive_time)) return;
    if (record.sender < track_of_.size() && track_of_[record.sender])
      messages.emplace_back(Message{record, track}).sender = *track_of_[record.sender];
  };
  return messages_.sequence(tracks_[track].profile).into<Message>(std::move(select));
}

void Timeline::finish(uint32_t track) const {
  traces_.file->count_as_read(tracks_[track].points.count * tracks_[track].points.stride);
}

}  // namespace plumbline::report
