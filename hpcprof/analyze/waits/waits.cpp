#include "hpcprof/analyze/waits/waits.hpp"

#include "hpcprof/analyze/waits/graph.hpp"
#include "hpcprof/database/write/cells.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

using namespace waits;

// The root holds them all, at about 150 bytes each.
constexpr uint64_t kMostCalls = 100'000'000;

// In the order of their roles.
constexpr std::pair<MetricRole, const char*> kWaitMetrics[] = {
    {MetricRole::kLateSender, "Late sender (sec)"},
    {MetricRole::kLateReceiver, "Late receiver (sec)"},
    {MetricRole::kCollectiveWait, "Collective wait (sec)"},
    {MetricRole::kDelay, "Delay cost (sec)"},
    {MetricRole::kCriticalPath, "Critical path (sec)"}};

ThreadEvents read_events(const ProfileSource& source, size_t profile) {
  const uint32_t image = source.own(profile).image;
  const database::ProcessRecord& process = source.processes.records[image];
  const database::UsageRecord& usage = source.processes.usage[image];
  ThreadEvents events{static_cast<uint32_t>(profile),
                      usage.mpi_start_time ? usage.mpi_start_time : process.start_time,
                      usage.mpi_end_time ? usage.mpi_end_time : process.end_time};
  source.read(profile, events.calls);
  source.read(profile, events.collectives);
  // Another thread is done with its last call.
  if (!source.own(profile).thread.is_main) events.end = std::min(events.end, events.calls.back().end_time);

  std::vector<database::v4::TracePoint> points;
  std::vector<database::WeightRecord> weights;
  source.read(profile, points);
  source.read(profile, weights);
  for (const database::v4::TracePoint point : points) {
    if (point.context != 0) events.samples.push_back({point.time, weights.front().weight, point.context});
  }
  return events;
}

std::vector<ThreadEvents> gather_events(const ProfileSource& source, Workers& workers) {
  std::vector<size_t> callers;
  for (size_t profile = source.share().first; profile < source.share().last; ++profile) {
    if (source.length<database::CallRecord>(profile) > 0) callers.push_back(profile);
  }
  std::vector<ThreadEvents> events(callers.size());
  workers.for_each("Reading calls", callers.size(),
                   [&](size_t i, unsigned) { events[i] = read_events(source, callers[i]); });
  workers.gather(events);
  return events;
}

std::vector<Transfer> gather_transfers(const Clocks& clocks, const MessageMatcher& messages,
                                       Workers& workers) {
  const auto end_of = [&](const MessageMatcher::Endpoint& thread, uint64_t posted, uint64_t completed) {
    const Clock& aligned = clocks.of_image[thread.image];
    return TransferEnd{thread.profile, posted ? aligned(posted) : 0, completed ? aligned(completed) : 0};
  };
  std::vector<Transfer> transfers;
  std::mutex mutex;
  messages.for_each_receiver([&](std::span<const MessageMatcher::Match> matches, unsigned) {
    const std::lock_guard lock(mutex);
    for (const auto& [receiver, receive, sender, send] : matches) {
      if (!sender) continue;
      transfers.push_back(
          {end_of(*sender, send.time, send.other_time), end_of(*receiver, receive.other_time, receive.time)});
    }
  });
  workers.gather(transfers);
  return transfers;
}

std::vector<ContextFacts> describe_contexts(const Unified& unified) {
  std::vector<ContextFacts> contexts(unified.contexts.size());
  Numbering<std::array<uint32_t, 2>> paths;
  paths.number({UINT32_MAX, 0});  // The root's.
  for (size_t id = 1; id < contexts.size(); ++id) {
    const uint32_t parent = unified.contexts[id].parent;
    const Element& element = unified.program.expansions.elements[unified.contexts[id].element];
    contexts[id] = {parent, contexts[parent].function};
    if (element.function == kNo<database::FunctionId>) continue;
    contexts[id].function = paths.number({contexts[parent].function, index_of(element.function)});
    contexts[id].is_probe = unified.program.symbols.functions[element.function].role == ContextRole::kMpiTest;
  }
  return contexts;
}

struct ProfileCost {
  uint32_t profile;
  ContextCost cost;
};

// One for each profile, context and metric. Those of kWaitMetrics count from `first_metric`.
std::vector<ProfileCost> add_up_costs(const Graph& graph, std::span<const Cost> costs,
                                      uint32_t first_metric) {
  std::map<std::tuple<uint32_t, uint32_t, MetricRole>, double> sums;
  for (const Cost& cost : costs) sums[{cost.profile, cost.context, cost.metric}] += cost.nanoseconds;
  for (const Call& call : graph.calls) {
    if (call.wait > 0) sums[{graph.threads[call.thread].profile, call.context, call.kind}] += call.wait;
  }
  std::vector<ProfileCost> list;
  for (const auto& [key, sum] : sums) {
    const auto [profile, context, role] = key;
    const uint32_t metric = first_metric + index_of(role) - index_of(kWaitMetrics[0].first);
    if (sum >= 1) list.push_back({profile, {context, metric, static_cast<uint64_t>(std::llround(sum))}});
  }
  return list;
}

}  // namespace

void WaitFacts::add_to(database::RunFacts& run) const {
  const bool is_whole = run.missing_ranks.empty() && run.damaged_ranks.empty() && run.process_fraction == 1;
  if (is_whole) run.transfer_efficiency = transfer_efficiency;
  if (!has_too_many_calls) return;
  run.notes.push_back(
      {database::Note::Kind::kTimeline, "The trace has more than " + count_text(kMostCalls) +
                                            " MPI calls, so its waits are judged from samples alone. "
                                            "Trace a shorter run to have them exactly."});
}

WaitFacts add_waits(const ProfileSource& source, const MessageMatcher& messages, Measurements& measured,
                    ProfileList& profiles, Workers& workers) {
  // Version 1 does not say which calls belong to one collective operation.
  if (measured.sums.oldest_version < 2 || !(measured.sums.flags & measurement::kTraced)) return {};
  std::array<uint64_t, 2> counts{};
  auto& [calls, callers] = counts;
  for (const MeasuredProfile& profile : measured.profiles) {
    calls += profile.scratch.length<database::CallRecord>();
    callers += profile.scratch.length<database::CallRecord>() > 0;
  }
  workers.reduce_to_all(counts, [](auto& ours, const auto& theirs) {
    ours = {ours[0] + theirs[0], ours[1] + theirs[1]};
  });
  if (callers < 2 || measured.metrics.size() + std::size(kWaitMetrics) > database::kMaxMetrics) return {};
  if (calls > kMostCalls) return {.has_too_many_calls = true};

  std::vector<ThreadEvents> events = gather_events(source, workers);
  const std::vector<Transfer> transfers = gather_transfers(source.clocks, messages, workers);
  WaitFacts facts;
  std::vector<ProfileCost> added;
  if (workers.is_root()) {
    constexpr uint64_t kLeastSlack = 200'000;
    const uint64_t slack = source.clocks.are_several ? kLeastSlack + source.clocks.worst_inversion : 0;
    const std::vector<ContextFacts> contexts = describe_contexts(source.unified);
    const Graph graph(std::move(events), transfers, contexts, slack);
    std::vector<Cost> costs;
    add_delays(graph, costs);
    facts.critical_path = add_critical_path(graph, costs);
    added = add_up_costs(graph, costs, measured.metrics.size());
    facts.transfer_efficiency = replay_on_instant_network(graph);
  }
  workers.broadcast(added);

  for (const auto& [role, name] : kWaitMetrics) {
    measured.metrics.push_back({name, database::MetricFacts::Unit::kNanoseconds});
    measured.metric_roles.push_back(role);
  }
  for (const auto& [profile, cost] : added) profiles.added_costs.emplace(profile, cost);
  return facts;
}

}  // namespace plumbline::analyze
