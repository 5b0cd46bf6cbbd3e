#include "hpcprof/analyze/processes/profiles.hpp"

#include <algorithm>

namespace plumbline::analyze {
namespace {

using database::ProcessRecord;
using Ending = ProcessRecord::Ending;
using Reason = measurement::Snapshot::Reason;

// Makes the entries add up to the thread's `wall` time, of which the measured ledger covers `covered`.
database::LedgerRecord balance(const measurement::Ledger& ledger, uint64_t covered, uint64_t wall) {
  uint64_t left = std::min(covered, wall);
  const auto take = [&](uint64_t time) {
    time = time == measurement::kUnknownTime ? 0 : std::min(time, left);
    left -= time;
    return time;
  };
  database::LedgerRecord record{.paused = take(ledger.paused),
                                .running = take(ledger.running),
                                .queued = take(ledger.queued),
                                .blocked = ledger.queued == measurement::kUnknownTime ? 0 : left,
                                .dropped_cpu_time = ledger.dropped_cpu_time,
                                .dropped_real_time = ledger.dropped_real_time};
  record.unknown = wall - record.paused - record.running - record.queued - record.blocked;
  return record;
}

// The threads of a rank count from 0, and so do all that are of no rank.
void number_threads(std::span<database::ProfileRecord> profiles, const Processes& processes) {
  std::map<std::pair<int32_t, bool>, uint32_t> counts;
  for (const ProcessRole role : {ProcessRole::kProgram, ProcessRole::kHelper}) {
    for (database::ProfileRecord& profile : profiles) {
      const ProcessRecord& process = processes.records[profile.process];
      if (process.role == role)
        profile.thread =
            counts[{process.is_rank() ? process.rank : -1, profile.role == ProfileRole::kGpuStream}]++;
    }
  }
}

}  // namespace

ProfileList list_profiles(const Measurements& measured, const Unified& unified, const Clocks& clocks,
                          const Processes& processes, Workers& workers) {
  ProfileList profiles;
  profiles.records.reserve(measured.profiles.size());
  for (const auto& [thread, snapshots, scratch, image] : measured.profiles) {
    const auto index = static_cast<uint32_t>(measured.share.first + profiles.records.size());
    const ProcessRecord& process = processes.records[image];
    const auto aligned = [&clock = clocks.of_image[image]](uint64_t time, uint64_t otherwise) {
      return time ? clock(time) : otherwise;
    };
    // If a process recorded no end, a call that it never left is taken to have lasted as long as the run.
    const bool is_stuck =
        (process.ending == Ending::kKilled || process.ending == Ending::kUnknown) &&
        std::ranges::count(snapshots, Reason::kOpenCall, &measurement::Snapshot::reason) > 0;
    const uint64_t start = aligned(thread.start_time, process.start_time);
    const uint64_t end = aligned(thread.end_time, is_stuck ? processes.end_time : process.end_time);
    profiles.records.push_back(
        {image, thread.tid % measurement::kFirstDevice, 0, thread.is_main != 0, thread.role, start, end});
    const auto since_start = [&](uint64_t time) { return time - std::min(time, start); };
    profiles.ledgers.push_back(
        balance(thread.ledger, since_start(aligned(thread.ledger.until, start)), since_start(end)));

    // A program that exits with status 0 has recovered from its fault, though the sampler did not see how.
    const bool has_succeeded = process.ending == Ending::kExited && process.end_code == 0;
    for (const MeasuredProfile::Snapshot& snapshot : snapshots) {
      const uint32_t context = unified.context_of_path[snapshot.path];
      if (const uint64_t since = aligned(snapshot.time, end);
          snapshot.reason == Reason::kOpenCall && since < end) {
        const uint32_t metric = measured.renumberings[scratch.thread].metrics[snapshot.metric_number];
        profiles.added_costs.insert({index, {context, metric, end - since}});
      }
      if (snapshot.reason == Reason::kCrash && (snapshot.signal == measurement::kMpiAbort || !has_succeeded))
        profiles.crashes.push_back({snapshot.signal, snapshot.address, context, index});
    }
  }
  workers.gather(profiles.records);
  workers.gather(profiles.ledgers);
  workers.gather(profiles.crashes);
  workers.reduce(profiles.added_costs, [](auto& ours, auto& theirs) { ours.merge(theirs); });
  number_threads(profiles.records, processes);
  return profiles;
}

}  // namespace plumbline::analyze
