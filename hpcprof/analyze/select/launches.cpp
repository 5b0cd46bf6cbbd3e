#include "hpcprof/analyze/select/launches.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace plumbline::analyze {
namespace {

using Times = std::vector<double>;  // Of one rank's launches, ascending.

// Matches each launch, less `skew`, with the nearest start of a run. It keeps their order, and uses a run at
// most once. Returns the sum of the distances.
double match(const Times& launches, const Times& runs, double skew, std::vector<uint32_t>& matches) {
  matches.clear();
  double distance = 0;
  size_t run = 0;
  for (const double launch : launches) {
    const auto away = [&](size_t from) { return std::abs(launch - skew - runs[from]); };
    const size_t last_possible = runs.size() - (launches.size() - matches.size());
    while (run < last_possible && away(run + 1) < away(run)) ++run;
    distance += away(run);
    matches.push_back(run++);
  }
  return distance;
}

// For a host whose clock may differ from that of `runs`. The match whose gaps fit best wins, and among equals
// that with the least skew.
std::vector<uint32_t> match_with_skew(const Times& launches, const Times& runs) {
  std::vector<uint32_t> best;
  std::vector<uint32_t> matches;
  double least = INFINITY;
  for (size_t first = 0; first + launches.size() <= runs.size(); ++first) {
    const double skew = launches.front() - runs[first];
    const double misfit = match(launches, runs, skew, matches) + std::abs(skew) / 100;
    if (misfit < least) {
      least = misfit;
      best = matches;
    }
  }
  return best;
}

// `by_rank` has the launches of one job, by time. Returns the number of runs.
uint32_t split_job(std::span<const RankLaunch> launches,
                   const std::map<int32_t, std::vector<size_t>>& by_rank, uint32_t first_run,
                   std::vector<uint32_t>& runs) {
  const auto times_of = [&](const std::vector<size_t>& indices) {
    Times times;
    for (const size_t index : indices) times.push_back(static_cast<double>(launches[index].time));
    return times;
  };
  const auto host_of = [&](const std::vector<size_t>& indices) { return launches[indices.front()].host; };

  // A rank that was in every run shows when each began, on its host's clock.
  size_t count = 0;
  for (const auto& [rank, indices] : by_rank) count = std::max(count, indices.size());
  std::map<uint64_t, Times> starts_by_host;
  for (const auto& [rank, indices] : by_rank) {
    if (indices.size() == count) starts_by_host.try_emplace(host_of(indices), times_of(indices));
  }

  std::vector<uint32_t> matches;
  for (const auto& [rank, indices] : by_rank) {
    if (const auto starts = starts_by_host.find(host_of(indices)); starts != starts_by_host.end()) {
      match(times_of(indices), starts->second, 0, matches);
    } else {
      matches = match_with_skew(times_of(indices), starts_by_host.begin()->second);
    }
    for (size_t i = 0; i < indices.size(); ++i) runs[indices[i]] = first_run + matches[i];
  }
  return count;
}

}  // namespace

std::vector<uint32_t> assign_runs(std::span<const RankLaunch> launches) {
  std::map<std::pair<uint64_t, uint32_t>, std::map<int32_t, std::vector<size_t>>> jobs;
  for (size_t i = 0; i < launches.size(); ++i) {
    jobs[{launches[i].job, launches[i].ranks}][launches[i].rank].push_back(i);
  }
  std::vector<uint32_t> runs(launches.size());
  uint32_t count = 0;
  for (auto& [job, by_rank] : jobs) {
    for (auto& [rank, indices] : by_rank) {
      std::ranges::stable_sort(indices, {}, [&](size_t index) { return launches[index].time; });
    }
    count += split_job(launches, by_rank, count, runs);
  }
  return runs;
}

}  // namespace plumbline::analyze
