#include "hpcprof/analyze/roster/roster.hpp"

#include <algorithm>
#include <chrono>

#include "hpcprof/analyze/numbering.hpp"
#include "hpcprof/analyze/roster/liveness.hpp"
#include "hpcprof/analyze/roster/roles.hpp"

namespace plumbline::analyze {
namespace {

using database::ProcessRecord;
using database::ProfileRecord;
using Ending = ProcessRecord::Ending;
using Role = ProcessRole;

std::vector<ProcessRecord> list_processes(const Harvest& harvest, std::span<const uint64_t> clock_offsets,
                                          database::RunFacts& run) {
  const std::vector<Role> roles = assign_roles(harvest.images, harvest.catalog);
  Numbering<Key> hosts;
  std::vector<ProcessRecord> processes;
  processes.reserve(harvest.images.size());
  for (const ImageFacts& image : harvest.images) {
    const uint64_t offset = clock_offsets[processes.size()];
    const Ending ending = find_ending(image, harvest.catalog.texts.at(image.host));
    // A file that grows may be shorter than it says.
    const uint32_t damage = image.damage & ~(ending == Ending::kRunning ? measurement::kTruncated : 0);
    processes.push_back({image.rank, image.pid, hosts.number(image.host), 0, roles[processes.size()], ending,
                         (image.flags & measurement::kForked) != 0, damage != 0, image.end_code,
                         image.start_time + offset, image.last_time + offset, image.peak_resident_bytes,
                         image.peak_heap_bytes});
    if (ending == Ending::kRunning) {
      const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
      processes.back().end_time = std::max<uint64_t>(processes.back().end_time, now.count());
    }
  }
  for (const Key key : hosts.items()) run.hosts.push_back(harvest.catalog.texts.at(key));
  return processes;
}

// The run's command is the first rank's, and without ranks what the user typed. Only it and the ranks keep
// their arguments: those of what they start are the business of the program.
void name_commands(const Harvest& harvest, std::span<ProcessRecord> processes, database::RunFacts& run) {
  const auto image_of = [&](const ProcessRecord& process) -> const ImageFacts& {
    return harvest.images[&process - processes.data()];
  };
  const auto merit = [&](const ProcessRecord& process) {
    const uint64_t cost = process.rank >= 0 ? image_of(process).cost : 0;
    return std::tuple(process.role, static_cast<uint32_t>(process.rank), ~cost, process.start_time);
  };
  const ProcessRecord& first = *std::ranges::min_element(processes, {}, merit);
  Numbering<Key> commands;
  for (ProcessRecord& process : processes) {
    const bool is_whole = &process == &first || (process.role == Role::kProgram && process.rank >= 0);
    process.command = commands.number(is_whole ? image_of(process).command : image_of(process).program);
  }
  for (const Key key : commands.items()) run.commands.push_back(harvest.catalog.texts.at(key));
  run.command = run.commands[first.command];
}

bool is_open_call(const measurement::Snapshot& snapshot) {
  return snapshot.reason == measurement::Snapshot::Reason::kOpenCall;
}

// `kept` is the part of the thread's `wall` time that its ledger covers.
database::LedgerRecord balance(const measurement::Ledger& ledger, uint64_t kept, uint64_t wall) {
  uint64_t left = std::min(kept, wall);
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
void number_threads(Roster& roster) {
  std::map<int32_t, uint32_t> counts;
  for (const Role role : {Role::kProgram, Role::kHelper}) {
    for (ProfileRecord& profile : roster.profiles) {
      const ProcessRecord& process = roster.processes[profile.process];
      if (process.role == role) profile.thread = counts[role == Role::kProgram ? process.rank : -1]++;
    }
  }
}

}  // namespace

Roster make_roster(const Harvest& harvest, std::span<const uint64_t> clock_offsets, const Unified& unified,
                   database::RunFacts& run, Team& team) {
  Roster roster;
  if (team.is_root()) {
    roster.processes = list_processes(harvest, clock_offsets, run);
    name_commands(harvest, roster.processes, run);
  }
  team.broadcast(roster.processes);
  run.start_time = std::ranges::min(roster.processes, {}, &ProcessRecord::start_time).start_time;
  run.end_time = std::ranges::max(roster.processes, {}, &ProcessRecord::end_time).end_time;

  std::vector<PathCost> owed;
  roster.profiles.reserve(harvest.profiles.size());
  for (const auto& [thread, snapshots, stashed, image] : harvest.profiles) {
    const auto index = static_cast<uint32_t>(harvest.share.first + roster.profiles.size());
    const ProcessRecord& process = roster.processes[image];
    const Translation& translation = unified.translations[stashed.thread];
    const auto aligned = [&, offset = clock_offsets[image]](uint64_t time, uint64_t otherwise) {
      return time ? time + offset : otherwise;
    };
    // A process that left no word of its end is taken to have lived as long as any.
    const bool is_lost = process.ending == Ending::kKilled || process.ending == Ending::kUnknown;
    const uint64_t end =
        aligned(thread.end_time,
                std::ranges::any_of(snapshots, is_open_call) && is_lost ? run.end_time : process.end_time);
    const uint64_t start = aligned(thread.start_time, process.start_time);
    roster.profiles.push_back({image, thread.tid, 0, thread.is_main != 0, thread.role, start, end});
    const auto since_start = [&](uint64_t time) { return time - std::min(time, start); };
    roster.ledgers.push_back(
        balance(thread.ledger, since_start(aligned(thread.ledger.until, start)), since_start(end)));

    // A program that goes on to succeed has recovered, in some way that the sampler could not see.
    const bool has_succeeded = process.ending == Ending::kExited && process.end_code == 0;
    for (const measurement::Snapshot& snapshot : snapshots) {
      const auto context = unified.context_of_path[index_of(snapshot.node)];
      if (const uint64_t since = aligned(snapshot.time, end); is_open_call(snapshot) && since < end) {
        owed.push_back({context, translation.metrics[index_of(snapshot.metric)], end - since});
        roster.unfinished_calls.emplace(index, owed.back());
      } else if (!is_open_call(snapshot) && (snapshot.signal == measurement::kMpiAbort || !has_succeeded)) {
        run.crashes.push_back({snapshot.signal, snapshot.address, context, index});
      }
    }
  }
  team.gather(roster.profiles);
  team.gather(roster.ledgers);
  team.gather(run.crashes);
  team.gather(owed);
  for (const PathCost& call : owed) run.metrics[call.metric].amount += call.amount;
  number_threads(roster);
  return roster;
}

}  // namespace plumbline::analyze
