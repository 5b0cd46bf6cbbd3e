#include "hpcprof/analyze/waits/waits.hpp"

#include "hpcprof/analyze/waits/graph.hpp"
#include "hpcprof/database/write/cells.hpp"
#include "hpcprof/database/write/row_writer.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

using namespace waits;

// Of calls and their collectives. The graph numbers them in 32 bits.
constexpr uint64_t kMostCalls = 4'000'000'000;

// In the order of their roles.
constexpr std::pair<MetricRole, const char*> kWaitMetrics[] = {
    {MetricRole::kLateSender, "Late sender (sec)"},
    {MetricRole::kLateReceiver, "Late receiver (sec)"},
    {MetricRole::kCollectiveWait, "Collective wait (sec)"},
    {MetricRole::kDelay, "Delay cost (sec)"},
    {MetricRole::kCriticalPath, "Critical path (sec)"}};

Thread describe_thread(const ProfileSource& source, size_t profile) {
  const uint32_t image = source.own(profile).image;
  const database::ProcessRecord& process = source.processes.records[image];
  const database::UsageRecord& usage = source.processes.usage[image];
  Thread thread{
      static_cast<uint32_t>(profile), usage.mpi_start_time ? usage.mpi_start_time : process.start_time,
      usage.mpi_end_time ? usage.mpi_end_time : process.end_time, source.own(profile).thread.is_main != 0};
  std::vector<database::v4::TracePoint> points;
  std::vector<database::WeightRecord> weights;
  source.read(profile, points);
  source.read(profile, weights);
  for (const database::v4::TracePoint point : points) {
    if (point.context != 0) thread.samples.push_back({point.time, weights.front().weight, point.context});
  }
  return thread;
}

// Those that called MPI.
std::vector<Thread> gather_threads(const ProfileSource& source, Workers& workers) {
  std::vector<size_t> callers;
  for (size_t profile = source.share().first; profile < source.share().last; ++profile) {
    if (source.length<database::CallRecord>(profile) > 0) callers.push_back(profile);
  }
  std::vector<Thread> threads(callers.size());
  workers.for_each("Reading traces", callers.size(),
                   [&](size_t i, unsigned) { threads[i] = describe_thread(source, callers[i]); });
  workers.gather(threads);
  return threads;
}

class EventTables {
 public:
  EventTables(const std::filesystem::path& database, const std::filesystem::path& scratch)
      : calls_(database), messages_(database), times_(scratch), collectives_(scratch) {}

  Events read(std::span<const Thread> threads) const {
    std::vector<Sequence<Transfer>> received;
    for (const Thread& thread : threads) received.push_back(transfers_to(thread.profile, threads.size()));
    return {
        [this](uint32_t profile) { return calls_.sequence(profile); },
        [this](uint32_t profile) { return collectives_.sequence(profile); },
        merge_sequences(std::move(received), [](const Transfer& each) { return each.receive.completed; })};
  }

 private:
  Sequence<Transfer> transfers_to(uint32_t profile, size_t sharers) const {
    return messages_.sequence(profile, sharers)
        .into<Transfer>([profile, times = times_.sequence(profile, sharers)](const auto& message,
                                                                             auto& transfers) mutable {
          const OtherTimes other = times.take();
          if (message.sender == message.kUnpaired) return;
          transfers.push_back({{message.sender, message.send_time, other.send_completed},
                               {profile, other.receive_posted, message.receive_time}});
        });
  }

  database::Table<database::CallRecord> calls_;
  database::Table<database::MessageRecord> messages_;
  database::Table<OtherTimes> times_;
  database::Table<CollectivePart> collectives_;
};

void write_critical_path(const std::filesystem::path& database,
                         const PagedArray<database::CriticalRecord>& backwards) {
  using Stretches = Sequence<database::CriticalRecord>;
  size_t left = backwards.size();
  auto writer =
      database::TableWriter::of<database::CriticalRecord>(database, std::array{static_cast<uint32_t>(left)});
  writer.write_index();
  writer.write(0, Stretches([&](auto& batch) {
                 while (left > 0 && batch.size() < Stretches::kBatch) batch.push_back(backwards[--left]);
               }));
  writer.close();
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
  for (CallId id = 0; id < graph.calls.size(); ++id) {
    const Call call = graph.calls[id];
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

WaitFacts add_waits(const std::filesystem::path& database, const ProfileSource& source,
                    Measurements& measured, ProfileList& profiles, Workers& workers) {
  // Version 1 does not say which calls belong to one collective operation.
  if (measured.sums.oldest_version < 2 || !(measured.sums.flags & measurement::kTraced)) return {};
  std::array<uint64_t, 2> counts{};
  auto& [calls, callers] = counts;
  for (const MeasuredProfile& profile : measured.profiles) {
    calls +=
        std::max(profile.scratch.length<database::CallRecord>(), profile.scratch.length<CollectivePart>());
    callers += profile.scratch.length<database::CallRecord>() > 0;
  }
  workers.reduce_to_all(counts, [](auto& ours, const auto& theirs) {
    ours = {ours[0] + theirs[0], ours[1] + theirs[1]};
  });
  if (callers < 2 || measured.metrics.size() + std::size(kWaitMetrics) > database::kMaxMetrics) return {};
  if (calls > kMostCalls) return {.has_too_many_calls = true};

  std::vector<Thread> threads = gather_threads(source, workers);
  WaitFacts facts;
  std::vector<ProfileCost> added;
  if (workers.is_root()) {
    constexpr uint64_t kLeastSlack = 200'000;
    const uint64_t slack = source.clocks.are_several ? kLeastSlack + source.clocks.worst_inversion : 0;
    const std::vector<ContextFacts> contexts = describe_contexts(source.unified);
    const EventTables tables(database, measured.scratch_folder);
    Events events = tables.read(threads);
    const Graph graph(std::move(threads), std::move(events), contexts, slack);
    std::vector<Cost> costs;
    add_delays(graph, costs);
    write_critical_path(database, add_critical_path(graph, costs));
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
