#include "hpcprof/report/model/job.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "hpcprof/database/facts/table.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using database::ProcessRecord;
using database::ProfileRecord;

double seconds_between(uint64_t start, uint64_t end) { return static_cast<int64_t>(end - start) / 1e9; }

std::vector<Thread> threads_from_identifiers(const database::Reader& reader) {
  std::vector<Thread> threads;
  for (const auto& profile : reader.profiles()) {
    threads.push_back(
        {.process = profile.rank.value_or(0), .rank = profile.rank, .is_main = profile.thread == 0U});
  }
  return threads;
}

Ledger ledger_of(const database::LedgerRecord& record) {
  return {record.paused / 1e9,           record.running / 1e9, record.queued / 1e9,
          record.blocked / 1e9,          record.unknown / 1e9, record.dropped_cpu_time / 1e9,
          record.dropped_real_time / 1e9};
}

std::vector<Thread> threads_from_facts(const database::Reader& reader, uint64_t run_start,
                                       const std::vector<ProcessRecord>& processes) {
  using database::LedgerRecord;
  const bool has_ledgers =
      std::filesystem::exists(database::table_path(reader.folder(), LedgerRecord::kTable));
  const auto ledgers =
      has_ledgers ? database::Table<LedgerRecord>(reader.folder()).row() : std::vector<LedgerRecord>();
  require_sound(!has_ledgers || ledgers.size() == reader.profiles().size(), reader, LedgerRecord::kTable);
  const std::vector<ProfileRecord> records = database::Table<ProfileRecord>(reader.folder()).row();
  require_sound(records.size() == reader.profiles().size(), reader, ProfileRecord::kTable);

  std::vector<Thread> threads;
  threads.reserve(records.size());
  for (const ProfileRecord& record : records) {
    require_sound(record.process < processes.size(), reader, ProfileRecord::kTable);
    const ProcessRecord& process = processes[record.process];
    Ledger ledger = has_ledgers ? ledger_of(ledgers[threads.size()])
                                : Ledger{.unknown = seconds_between(record.start_time, record.end_time)};
    if (record.role == ProfileRole::kStandIn) ledger = {};
    threads.push_back({.process = record.process,
                       .rank = process.rank >= 0 ? std::optional<uint32_t>(process.rank) : std::nullopt,
                       .is_main = record.is_main_thread != 0,
                       .is_openmp_worker = record.role == ProfileRole::kOpenMpWorker,
                       .is_in_helper = process.role == ProcessRole::kHelper,
                       .is_of_mpi = record.role == ProfileRole::kOfMpi,
                       .ledger = ledger,
                       .start = seconds_between(run_start, record.start_time),
                       .end = seconds_between(run_start, record.end_time)});
  }
  // Helpers are all there is to see of a run whose ranks left nothing.
  if (std::ranges::all_of(threads, &Thread::is_in_helper)) {
    for (Thread& thread : threads) thread.is_in_helper = false;
  }
  return threads;
}

bool is_helping(const Thread& thread) { return thread.is_in_helper || thread.is_of_mpi; }

bool is_among(std::optional<uint32_t> rank, const RankList& ranges) {
  return std::ranges::any_of(ranges, [number = rank.value_or(0)](auto range) {
    return range.first <= number && number <= range.second;
  });
}

std::vector<Rank> group_by_rank(const database::Reader& reader, const std::vector<Thread>& threads) {
  std::map<std::optional<uint32_t>, Profiles> groups;
  for (size_t i = 0; i < threads.size(); ++i) {
    if (!is_helping(threads[i])) groups[reader.profiles()[i].rank].push_back(i);
  }
  if (groups.size() > 1) groups.erase(std::nullopt);
  std::vector<Rank> ranks;
  ranks.reserve(groups.size());
  for (auto& [number, profiles] : groups)
    ranks.push_back({.number = number, .profiles = std::move(profiles)});
  return ranks;
}

void keep_chosen(std::vector<Rank>& ranks, const RankList& chosen, const std::string& database) {
  std::vector<int64_t> present;
  present.reserve(ranks.size());
  for (const Rank& rank : ranks) present.push_back(rank.number.value_or(0));
  for (const auto& [first, last] : chosen) {
    const auto found = std::lower_bound(present.begin(), present.end(), first);
    if (found != present.end() && *found <= last) continue;
    throw Error(database + " has no rank " + std::to_string(first) +
                    (last > first ? " to " + std::to_string(last) : "") + ".",
                "It holds " + (present.empty() ? "none" : ranks_text(present)) + ".");
  }
  std::erase_if(ranks, [&](const Rank& rank) { return !is_among(rank.number, chosen); });
}

void add_process_facts(Rank& rank, const std::vector<Thread>& threads,
                       const std::vector<ProcessRecord>& processes) {
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
  const auto raise = [](std::optional<double>& peak, uint64_t bytes) {
    if (bytes > 0) peak = std::max<double>(peak.value_or(0), bytes);
  };
  for (const size_t profile : rank.profiles) {
    const ProcessRecord& process = processes[threads[profile].process];
    start = std::min(start, process.start_time);
    end = std::max(end, process.end_time);
    raise(rank.peak_resident_bytes, process.peak_resident_bytes);
    raise(rank.peak_heap_bytes, process.peak_heap_bytes);
  }
  if (start <= end) rank.wall_seconds = seconds_between(start, end);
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

Job::Job(const database::Reader& reader, const std::optional<database::RunFacts>& facts,
         const Choice& choice) {
  std::vector<ProcessRecord> processes;
  if (facts) processes = database::Table<ProcessRecord>(reader.folder()).row();
  threads =
      facts ? threads_from_facts(reader, facts->start_time, processes) : threads_from_identifiers(reader);
  ranks = group_by_rank(reader, threads);
  const bool has_all_ranks = choice.ranks.empty();
  if (!has_all_ranks) keep_chosen(ranks, choice.ranks, reader.folder());
  for (size_t profile = 0; profile < threads.size(); ++profile) {
    const Thread& thread = threads[profile];
    // What has no rank goes with rank 0 only where nothing has one.
    const bool fits =
        has_all_ranks || (is_among(thread.rank, choice.ranks) && (thread.rank || !ranks.front().number));
    const bool is_left_out = fits && is_helping(thread) && !choice.has_helpers;
    (fits && !is_left_out ? profiles : others).push_back(profile);
    if (is_left_out) helpers_left_out.push_back(profile);
  }
  for (uint32_t rank = 0; rank < ranks.size(); ++rank) {
    for (const Profiles& lane : lanes_of(ranks[rank].profiles)) {
      for (const size_t profile : lane)
        seats_.push_back({static_cast<uint32_t>(profile), rank, profile == lane.front()});
    }
    if (facts) add_process_facts(ranks[rank], threads, processes);
  }
}

std::vector<Profiles> Job::lanes_of(Profiles members) const {
  std::stable_sort(members.begin(), members.end(),
                   [&](size_t a, size_t b) { return threads[a].start < threads[b].start; });
  using Busy = std::pair<double, size_t>;  // Until when, and which lane.
  std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> vacant;
  std::vector<Profiles> lanes;
  for (const size_t member : members) {
    for (; !busy.empty() && busy.top().first <= threads[member].start; busy.pop())
      vacant.push(busy.top().second);
    if (vacant.empty()) {
      vacant.push(lanes.size());
      lanes.emplace_back();
    }
    lanes[vacant.top()].push_back(member);
    busy.emplace(threads[member].end, vacant.top());
    vacant.pop();
  }
  return lanes;
}

std::vector<double> Job::sum_by_rank(const ByProfile& values) const {
  std::vector<double> sums(ranks.size());
  for (const Seat seat : seats_) sums[seat.rank] += values[seat.profile];
  return sums;
}

std::vector<double> Job::wall_by_rank(const ByProfile& values) const {
  std::vector<double> busiest(ranks.size());
  double lane = 0;
  for (const Seat seat : seats_) {
    lane = (seat.opens_lane ? 0 : lane) + values[seat.profile];
    busiest[seat.rank] = std::max(busiest[seat.rank], lane);
  }
  return busiest;
}

std::optional<double> Job::wall_seconds() const {
  std::optional<double> longest;
  for (const Rank& rank : ranks) longest = std::max(longest, rank.wall_seconds);
  return longest;
}

std::vector<double> sum_by_lane(const std::vector<Profiles>& lanes, const ByProfile& values) {
  std::vector<double> sums(lanes.size());
  for (size_t i = 0; i < lanes.size(); ++i) {
    for (const size_t profile : lanes[i]) sums[i] += values[profile];
  }
  return sums;
}

void require_sound(bool is_sound, const database::Reader& reader, std::string_view table) {
  if (is_sound) return;
  throw Error(
      database::table_path(reader.folder(), table).string() + " does not fit the rest of the database.",
      "Make the database again with prof-analyze.");
}

}  // namespace plumbline::report
