#include "hpcprof/query/job.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "libcommon/support/sorting.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

bool is_helping(const Profile& profile) {
  return profile.is_in_helper || profile.role == ProfileRole::kOfMpi;
}

bool is_among(std::optional<uint32_t> id, const Ranges& ranges) {
  return std::ranges::any_of(ranges, [number = id.value_or(0)](auto range) {
    return range.first <= number && number <= range.second;
  });
}

std::vector<Rank> group_by_rank(const database::Profiles& all) {
  std::map<std::optional<uint32_t>, ProfileIds> groups;
  for (const ProfileId id : all.ids()) {
    if (!is_helping(all[id])) groups[all[id].rank_id].push_back(id);
  }
  if (groups.size() > 1) groups.erase(std::nullopt);
  std::vector<Rank> ranks;
  ranks.reserve(groups.size());
  for (auto& [number, profiles] : groups)
    ranks.push_back({.number = number, .profiles = std::move(profiles)});
  return ranks;
}

std::string range_text(uint32_t first, uint32_t last) {
  return std::to_string(first) + (last > first ? " to " + std::to_string(last) : "");
}

void keep_chosen(std::vector<Rank>& ranks, const Ranges& chosen, const std::string& database) {
  std::vector<int64_t> present;
  present.reserve(ranks.size());
  for (const Rank& rank : ranks) present.push_back(rank.number.value_or(0));
  for (const auto& [first, last] : chosen) {
    const auto found = std::ranges::lower_bound(present, first);
    if (found != present.end() && *found <= last) continue;
    throw Error(database + " has no rank " + range_text(first, last) + ".",
                "It holds " + (present.empty() ? "none" : ranks_text(present)) + ".");
  }
  std::erase_if(ranks, [&](const Rank& rank) { return !is_among(rank.number, chosen); });
}

void keep_process(ProfileIds& ids, uint32_t pid, const database::Profiles& all,
                  const database::Facts& facts) {
  if (!facts.is_timed)
    throw Error(facts.folder.string() + " does not tell its processes' ids.",
                "Select with --rank and --thread.");
  std::set<std::string> present;
  std::erase_if(ids, [&](ProfileId id) {
    const uint32_t own = facts.processes[all[id].process].pid;
    present.insert(std::to_string(own));
    return own != pid;
  });
  if (!ids.empty()) return;
  throw Error(facts.folder.string() + " has no process " + std::to_string(pid) + ".",
              "It holds " + list_of(std::vector(present.begin(), present.end())) +
                  ". `prof-report processes` lists them.");
}

void keep_threads(ProfileIds& ids, const Ranges& chosen, const database::Profiles& all,
                  const std::string& database) {
  std::set<int64_t> present;
  for (const ProfileId id : ids) present.insert(all[id].thread_id.value_or(0));
  for (const auto& [first, last] : chosen) {
    if (const auto found = present.lower_bound(first); found != present.end() && *found <= last) continue;
    throw Error(
        database + " has no thread " + range_text(first, last) + ".",
        "Its threads have the numbers " + ranges_text(std::vector(present.begin(), present.end())) + ".");
  }
  std::erase_if(ids, [&](ProfileId id) { return !is_among(all[id].thread_id, chosen); });
}

void add_process_facts(Rank& rank, const database::Profiles& all, const database::Facts& facts) {
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
  const auto raise = [](std::optional<double>& peak, uint64_t bytes) {
    if (bytes > 0) peak = std::max<double>(peak.value_or(0), bytes);
  };
  for (const ProfileId profile : rank.profiles) {
    const database::ProcessRecord& process = facts.processes[all[profile].process];
    start = std::min(start, process.start_time);
    end = std::max(end, process.end_time);
    raise(rank.peak_resident_bytes, process.peak_resident_bytes);
    raise(rank.peak_heap_bytes, process.peak_heap_bytes);
  }
  if (start <= end) rank.wall_seconds = database::seconds_between(start, end);
}

}  // namespace

Statistics Statistics::of(std::span<const double> values) {
  if (values.empty()) return {};
  Statistics result{.count = values.size(), .min = values[0], .max = values[0]};
  for (size_t i = 0; i < values.size(); ++i) {
    result.sum += values[i];
    result.min = std::min(result.min, values[i]);
    if (values[i] > result.max) {
      result.max = values[i];
      result.max_holder = i;
    }
  }
  result.mean = result.sum / values.size();
  return result;
}

void Statistics::append(const Statistics& next) {
  if (count == 0 || next.min < min) min = next.min;
  if (count == 0 || next.max > max) {
    max = next.max;
    max_holder = count + next.max_holder;
  }
  count += next.count;
  sum += next.sum;
  mean = sum / count;
}

Job::Job(const database::Facts& facts, const database::Profiles& all, const Selection& selection)
    : whole_profiles(all),
      cut_profiles(selection.cuts_profiles() ? std::optional(all) : std::nullopt),
      profiles(cut_profiles ? *cut_profiles : all),
      ranks(group_by_rank(all)) {
  if (!selection.ranks.empty()) keep_chosen(ranks, selection.ranks, facts.folder);
  for (const ProfileId id : all.ids()) {
    // A profile without a rank counts as rank 0, but only in a run without ranks.
    if (selection.ranks.empty() ||
        (is_among(all[id].rank, selection.ranks) && (all[id].rank || !ranks.front().number)))
      selected.push_back(id);
  }
  if (selection.process) keep_process(selected, *selection.process, all, facts);
  if (!selection.threads.empty()) keep_threads(selected, selection.threads, all, facts.folder);
  // To name a helper, or a thread of MPI's, is to ask for it.
  const auto helps = [&](ProfileId id) { return is_helping(all[id]); };
  const bool names_helpers =
      (selection.process || !selection.threads.empty()) && std::ranges::all_of(selected, helps);
  if (!selection.has_helpers && !names_helpers) {
    std::ranges::copy_if(selected, std::back_inserter(helpers_left_out), helps);
    std::erase_if(selected, helps);
  }
  if (selection.process || !selection.threads.empty()) {
    for (Rank& rank : ranks)
      std::erase_if(rank.profiles, [&](ProfileId id) { return !std::ranges::binary_search(selected, id); });
    std::erase_if(ranks, [](const Rank& rank) { return rank.profiles.empty(); });
  }

  for (uint32_t rank = 0; rank < ranks.size(); ++rank) {
    for (const ProfileIds& lane : lanes_of(ranks[rank].profiles)) {
      for (const ProfileId id : lane) entries_.push_back({id, rank, id == lane.front()});
    }
    if (facts.is_timed) add_process_facts(ranks[rank], all, facts);
  }
}

size_t Job::count_threads(const ProfileIds& among) const {
  return std::ranges::count_if(among,
                               [&](ProfileId id) { return profiles[id].role != ProfileRole::kGpuStream; });
}

void Job::cut_to(const IdVector<ProfileId, KeptTime>& kept) {
  ByProfile walls(profiles.size());
  for (const ProfileId id : profiles.ids()) {
    const auto [wall, cpu, share] = kept[id];
    const database::Ledger& whole = whole_profiles[id].ledger;
    database::Ledger& ledger = (*cut_profiles)[id].ledger = {.running = cpu.value_or(0)};
    // A thread waits for a core in proportion to its use of one. When it was blocked or paused is not known.
    const double rest = wall ? std::max(*wall - ledger.running, 0.0) : whole.queued;
    ledger.queued = std::min(whole.queued * share, rest);
    ledger.unknown = wall ? rest - ledger.queued : 0;
    walls[id] = wall.value_or(0);
  }
  const std::vector<double> longest = wall_by_rank(walls);
  for (size_t i = 0; i < ranks.size(); ++i) {
    const bool is_known =
        std::ranges::any_of(ranks[i].profiles, [&](ProfileId id) { return kept[id].wall.has_value(); });
    ranks[i].wall_seconds = is_known ? std::optional(longest[i]) : std::nullopt;
    ranks[i].peak_resident_bytes = ranks[i].peak_heap_bytes = std::nullopt;
  }
}

std::vector<ProfileIds> Job::lanes_of(ProfileIds members) const {
  std::ranges::stable_sort(members, {}, [&](ProfileId id) { return profiles[id].start; });
  using Busy = std::pair<double, size_t>;  // Until when, and which lane.
  std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> vacant;
  std::vector<ProfileIds> lanes;
  for (const ProfileId member : members) {
    for (; !busy.empty() && busy.top().first <= profiles[member].start; busy.pop())
      vacant.push(busy.top().second);
    if (vacant.empty()) {
      vacant.push(lanes.size());
      lanes.emplace_back();
    }
    lanes[vacant.top()].push_back(member);
    busy.emplace(profiles[member].end, vacant.top());
    vacant.pop();
  }
  return lanes;
}

std::vector<double> Job::sum_by_rank(const ByProfile& values) const {
  std::vector<double> sums(ranks.size());
  for (const LaneEntry entry : entries_) sums[entry.rank] += values[entry.profile];
  return sums;
}

std::vector<double> Job::wall_by_rank(const ByProfile& values) const {
  std::vector<double> busiest(ranks.size());
  double lane = 0;
  for (const LaneEntry entry : entries_) {
    lane = (entry.opens_lane ? 0 : lane) + values[entry.profile];
    busiest[entry.rank] = std::max(busiest[entry.rank], lane);
  }
  return busiest;
}

IdVector<ProfileId, std::optional<uint32_t>> Job::rank_indices() const {
  IdVector<ProfileId, std::optional<uint32_t>> indices(profiles.size());
  for (const LaneEntry entry : entries_) indices[entry.profile] = uint32_t{entry.rank};
  return indices;
}

std::vector<uint32_t> Job::processes() const {
  std::vector<uint32_t> all;
  for (const LaneEntry entry : entries_) all.push_back(profiles[entry.profile].process);
  sort_uniquely(all);
  return all;
}

Transfers Job::transfers(const database::Facts& facts) const {
  Transfers sum;
  for (const uint32_t process : facts.is_timed && !cut_profiles ? processes() : std::vector<uint32_t>()) {
    sum.calls += facts.usage[process].transfer_calls;
    sum.bytes += facts.usage[process].bytes_transferred;
  }
  return sum;
}

std::optional<double> Job::wall_seconds() const {
  std::optional<double> longest;
  for (const Rank& rank : ranks) longest = std::max(longest, rank.wall_seconds);
  return longest;
}

std::vector<double> sum_by_lane(const std::vector<ProfileIds>& lanes, const ByProfile& values) {
  std::vector<double> sums(lanes.size());
  for (size_t i = 0; i < lanes.size(); ++i) {
    for (const ProfileId profile : lanes[i]) sums[i] += values[profile];
  }
  return sums;
}

std::vector<double> values_of(const ProfileIds& profiles, const ByProfile& values) {
  std::vector<double> picked(profiles.size());
  for (size_t i = 0; i < profiles.size(); ++i) picked[i] = values[profiles[i]];
  return picked;
}

}  // namespace plumbline::report
