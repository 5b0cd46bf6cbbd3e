#include "hpcprof/database/read/adapter.hpp"

#include <algorithm>

#include "hpcprof/roles/rules.hpp"

namespace plumbline::database {

Facts::Facts(std::filesystem::path database, Meta& meta, Profiles& profiles) : folder(std::move(database)) {
  if (std::optional<RunFacts> stored = read_run_facts(folder)) {
    RunFacts::operator=(std::move(*stored));
    is_stored_ = is_timed = has_sample_counts = has_peers = has_structure = true;
    if (metrics.size() != meta.metrics.size()) {
      throw Error("In " + folder.string() + ", facts/run.json and meta.db are of different runs.",
                  "Make the database again with prof-analyze.");
    }
    read_profiles(profiles);
  } else {
    command = meta.title;
    for (Meta::MetricRecord& metric : meta.metrics) {
      MetricFacts& known = metrics.emplace_back(MetricFacts{.sampled = true});
      if (metric.name.ends_with("(sec)")) known.unit = MetricFacts::Unit::kNanoseconds;
      if (metric.name.ends_with("(B)")) known.unit = MetricFacts::Unit::kBytes;
      metric.is_preferred = known.unit == MetricFacts::Unit::kNanoseconds;  // Their order is arbitrary.
    }
    const bool has_gpu =
        std::ranges::any_of(meta.metrics, [](const auto& each) { return each.name.starts_with("GKER"); });
    for (ProfileFacts& profile : profiles) {
      profile.rank = profile.rank_id;
      profile.process = profile.rank.value_or(0);
      profile.is_main = profile.thread_id == 0U;
      if (!profile.thread_id && has_gpu) profile.role = ProfileRole::kGpuStream;
    }
  }
  read_roles(RoleRecord::kMetrics, std::span(meta.metrics));
  for (Meta::MetricRecord& metric : meta.metrics) {
    if (metric.role == MetricRole::kUntold) metric.role = roles::of_metric(metric.name);
  }
}

void Facts::read_profiles(Profiles& profiles) {
  processes = Table<ProcessRecord>(folder).row();
  usage = read_optional<UsageRecord>();
  require(usage.empty() || usage.size() == processes.size(), UsageRecord::kTable);
  usage.resize(processes.size());
  const std::vector<ProfileRecord> records = Table<ProfileRecord>(folder).row();
  require(records.size() == profiles.size(), ProfileRecord::kTable);
  std::vector<LedgerRecord> ledgers;
  if (has_table(LedgerRecord::kTable)) {
    ledgers = Table<LedgerRecord>(folder).row();
    require(ledgers.size() == profiles.size(), LedgerRecord::kTable);
  }
  for (const ProfileId i : profiles.ids()) {
    ProfileFacts& profile = profiles[i];
    const ProfileRecord& record = records[index_of(i)];
    require(record.process < processes.size(), ProfileRecord::kTable);
    const ProcessRecord& process = processes[record.process];
    if (process.rank >= 0) profile.rank = process.rank;
    profile.process = record.process;
    profile.tid = record.tid;
    profile.role = record.role;
    profile.is_in_helper = process.role == ProcessRole::kHelper;
    profile.is_main = record.is_main_thread != 0;
    profile.start = seconds_between(start_time, record.start_time);
    profile.end = seconds_between(start_time, record.end_time);
    if (record.role == ProfileRole::kStandIn || record.role == ProfileRole::kGpuStream) continue;
    profile.ledger.unknown = seconds_between(record.start_time, record.end_time);
    if (ledgers.empty()) continue;
    const auto [paused, running, queued, blocked, unknown, cpu, real] = ledgers[index_of(i)];
    profile.ledger = {paused / 1e9,  running / 1e9, queued / 1e9, blocked / 1e9,
                      unknown / 1e9, cpu / 1e9,     real / 1e9};
  }
  may_have_mpi_ = std::ranges::any_of(profiles, [](const auto& profile) { return profile.rank.has_value(); });
  // If the ranks left nothing, helpers are all there is to show.
  if (std::ranges::all_of(profiles, &ProfileFacts::is_in_helper)) {
    for (ProfileFacts& profile : profiles) profile.is_in_helper = false;
  }
}

template <class Item>
void Facts::read_roles(RoleRecord::Row row, std::span<Item> items) const {
  if (!has_table(RoleRecord::kTable)) return;
  const std::vector<RoleRecord> stored = Table<RoleRecord>(folder).row(row);
  require(stored.size() <= items.size(), RoleRecord::kTable);
  for (size_t i = 0; i < stored.size(); ++i)
    items[i].role = static_cast<decltype(Item::role)>(stored[i].role);
}

void Facts::assign_roles(Contexts& contexts) const {
  read_roles(RoleRecord::kFunctions, std::span(contexts.functions).subspan(1));
  read_roles(RoleRecord::kModules, std::span(contexts.modules).subspan(1));
  read_roles(RoleRecord::kFiles, std::span(contexts.files).subspan(1));
  for (Meta::Module& module : contexts.modules) {
    if (module.role == ModuleRole::kUntold) module.role = roles::of_module(module.path);
  }
  for (Meta::File& file : contexts.files) {
    if (file.role == FileRole::kUntold) file.role = roles::of_file(file.path);
  }
  for (const ContextIndex index : contexts.ids()) {
    const Meta::Context context = contexts[index];
    Meta::Function& function = contexts.functions[context.function];
    if (function.role != ContextRole::kUntold || function.name.empty()) continue;
    // An inlined function may name no module. It lies in that of the code around it.
    Meta::Context host = context;
    while (host.module == 0 && host.relation != v4::Relation::kCall && host.parent != kRootContext)
      host = contexts[host.parent];
    function.role = roles::of_function(
        {function.name, contexts.modules[host.module].role, context.file != 0, may_have_mpi_});
  }
}

std::string Facts::read_texts(TextRecord::Row row) const {
  if (!has_table(TextRecord::kTable)) return {};
  const std::vector<TextRecord> bytes = Table<TextRecord>(folder).row(row);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void Facts::require(bool is_sound, std::string_view table) const {
  if (is_sound) return;
  throw Error(table_path(folder, table).string() + " does not fit the rest of the database.",
              "Make the database again with prof-analyze.");
}

}  // namespace plumbline::database
