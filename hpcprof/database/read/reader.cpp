#include "hpcprof/database/read/reader.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <cmath>
#include <utility>

#include "libcommon/support/error.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::database {
namespace {

// A matrix without its zeros. profile.db has one for each profile, with a row for each context, and
// cct.db one for each context, with a row for each metric.
template <class Start, class Value>
class SparseMatrix {
 public:
  using RowKey = decltype(Start::key);

  SparseMatrix(const CheckedFile& file, const v4::SparseBlock& block)
      : file_(file),
        values_(file.records<Value>(block.values, block.value_count)),
        rows_(file.records<Start>(block.index, static_cast<RowKey>(block.index_count))) {
    file.count_as_read(0);
  }

  uint64_t row_count() const { return rows_.count; }
  RowKey row_key(uint64_t row) const { return rows_[row].key; }

  // The first from `row` on whose key is at least `key`. It is mostly near.
  uint64_t skip_to(uint64_t row, RowKey key) const {
    uint64_t beyond = row;
    for (uint64_t step = 1; beyond < rows_.count && row_key(beyond) < key; step *= 2)
      row = std::exchange(beyond, beyond + step);
    using Index = boost::counting_iterator<uint64_t>;
    return *std::partition_point(Index(row), Index(std::min(beyond, rows_.count)),
                                 [&](uint64_t each) { return row_key(each) < key; });
  }

  // 0 if there is none.
  double value_at(uint64_t row, decltype(Value::key) key) const {
    for (auto [i, end] = extent_of(row); i < end; ++i) {
      if (values_[i].key == key) return checked(values_[i]);
    }
    return 0;
  }

  template <class Visit>
  void for_each_in_row(uint64_t row, Visit visit) const {
    for (auto [i, end] = extent_of(row); i < end; ++i) visit(values_[i].key, checked(values_[i]));
  }

 private:
  std::pair<uint64_t, uint64_t> extent_of(uint64_t row) const {
    constexpr uint64_t kStride = 1 << 13;
    const uint64_t begin = rows_[row].value;
    const uint64_t end = row + 1 < rows_.count ? rows_[row + 1].value : values_.count;
    if (begin > end || end > values_.count) file_.damaged("its values are out of order");
    if (end >= counted_ + kStride)
      file_.count_as_read((end - std::exchange(counted_, end)) * 2 * sizeof(Value));
    return {begin, end};
  }

  double checked(const Value& entry) const {
    if (!std::isfinite(entry.value)) file_.damaged("a value is not a number");
    return entry.value;
  }

  const CheckedFile& file_;
  Records<Value> values_;
  Records<Start> rows_;
  mutable uint64_t counted_ = 0;
};

using ProfileBlock = SparseMatrix<v4::StartOfContext, v4::ValueOfMetric>;
using ContextBlock = SparseMatrix<v4::StartOfMetric, v4::ValueOfProfile>;

const std::filesystem::path& require_database(const std::filesystem::path& folder) {
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error)) {
    throw Error(folder.string() + " cannot be opened: " + (error ? error.message() : "Not a folder") + ".",
                "Name the folder that prof-analyze wrote; by default it is `database`.");
  }
  if (!std::filesystem::exists(folder / v4::kMetaFile.name, error) && !error) {
    throw Error(folder.string() + " is not a database: it has no meta.db.",
                "If it holds measurements, run prof-analyze on it first.");
  }
  return folder;
}

// Calls `visit` with the kind and the number of each part of a profile's identifier.
template <class Visit>
void for_each_identifier(const CheckedFile& file, const Meta& meta, const v4::ProfileInfo& profile,
                         Visit visit) {
  if (!profile.identifiers) return;
  const auto parts = file.records<v4::Identifier>(profile.identifiers + sizeof(uint64_t),
                                                  file.get<uint16_t>(profile.identifiers));
  for (uint64_t i = 0; i < parts.count; ++i) {
    const auto kind = static_cast<uint8_t>(parts[i].kind);
    if (kind >= meta.identifier_kinds.size()) file.damaged("a profile's identifier is of no known kind");
    visit(meta.identifier_kinds[kind], parts[i].logical);
  }
}

}  // namespace

Reader::Reader(const std::filesystem::path& folder)
    : meta_file_(require_database(folder), v4::kMetaFile),
      profile_file_(folder, v4::kProfileFile),
      context_file_(folder, v4::kContextFile),
      meta_(meta_file_),
      profile_records_(profile_file_.array<v4::ProfileInfo>(0)),
      context_records_(context_file_.array<v4::SparseBlock>(0)),
      ids_(profile_records_.count, kNo<ProfileId>),
      profiles_(list_profiles()),
      facts_(folder, meta_, profiles_) {}

Profiles Reader::list_profiles() {
  if (profile_records_.count == 0) profile_file_.damaged("it has no summary");
  Profiles profiles;
  profiles.reserve(profile_records_.count);
  for (uint32_t index = 1; index < profile_records_.count; ++index) {
    const v4::ProfileInfo record = profile_records_[index];
    if (record.flags & record.kIsSummary) continue;
    ProfileFacts profile{.index = index};
    for_each_identifier(profile_file_, meta_, record, [&](std::string_view kind, uint32_t id) {
      if (kind == "NODE") profile.host = id;
      if (kind == "RANK") profile.rank_id = id;
      if (kind == "THREAD") profile.thread_id = id;
    });
    ids_[index] = profiles.add(profile);
  }
  return profiles;
}

const Contexts& Reader::contexts() const {
  return contexts_.get([&] {
    Contexts contexts(meta_file_);
    facts_.assign_roles(contexts);
    return contexts;
  });
}

std::string Reader::profile_name(ProfileId profile) const {
  std::string name;
  const v4::ProfileInfo record = profile_records_[profiles_[profile].index];
  for_each_identifier(profile_file_, meta_, record, [&](std::string_view kind, uint32_t id) {
    if (kind == "NODE" || kind == "CORE") return;
    name += (name.empty() ? "" : " ") + boost::to_lower_copy(std::string(kind)) + " " + std::to_string(id);
  });
  const std::string given = thread_name(profile);
  return given.empty() ? name : name + " (" + given + ")";
}

std::string Reader::thread_name(ProfileId profile) const {
  const auto row = thread_names_.get([&] { return Rows<ThreadNameRecord>(facts_); })[profile];
  return row.empty() ? "" : valid_utf8({row[0].name.data(), strnlen(row[0].name.data(), row[0].name.size())});
}

ByContext Reader::inclusive(const Meta::MetricRecord& metric) const {
  ByContext sums(contexts().size());
  if (metric.sum_id) {
    add_by_context(0, *metric.sum_id, sums);
  } else {
    for (const ProfileFacts& profile : profiles_) add_by_context(profile.index, metric.inclusive_id, sums);
  }
  return checked(std::move(sums));
}

ByContext Reader::inclusive(const Meta::MetricRecord& metric, std::span<const ProfileId> profiles) const {
  ByContext sums(contexts().size());
  for (const ProfileId profile : profiles)
    add_by_context(profiles_[profile].index, metric.inclusive_id, sums);
  return checked(std::move(sums));
}

template <class Visit>
void Reader::visit_context(uint32_t id, const Meta::MetricRecord& metric, const Visit& visit) const {
  if (id >= context_records_.count) context_file_.damaged("it lacks a context that meta.db has");
  const ContextBlock block(context_file_, context_records_[id]);
  for (uint64_t row = 0; row < block.row_count(); ++row) {
    if (block.row_key(row) != metric.inclusive_id) continue;
    block.for_each_in_row(
        row, [&](uint32_t index, double value) { visit(profile_at(index, context_file_), value); });
  }
}

void Reader::for_each_profile(uint32_t id, const Meta::MetricRecord& metric,
                              const ProfileVisitor& visit) const {
  visit_context(id, metric, visit);
}

void Reader::add_by_profile(uint32_t id, const Meta::MetricRecord& metric, double weight,
                            ByProfile& sums) const {
  visit_context(id, metric, [&](ProfileId profile, double value) { sums[profile] += weight * value; });
}

template <class Visit>
void Reader::for_each_value(uint32_t index, uint16_t metric_id, Visit visit) const {
  const Contexts& all = contexts();
  const ProfileBlock block(profile_file_, profile_records_[index].block);
  for (uint64_t row = 0; row < block.row_count();) {
    const std::optional<ContextIndex> context = all.find(block.row_key(row));
    const double value = context ? block.value_at(row, metric_id) : 0;
    if (value != 0) visit(*context, value);
    // The values are inclusive, so nothing below a context that has none has one.
    const bool skips = value == 0 && context && all.are_ids_in_preorder();
    row = skips ? block.skip_to(row + 1, index_of(all[*context].end)) : row + 1;
  }
}

void Reader::add_by_context(uint32_t index, uint16_t metric_id, ByContext& sums) const {
  for_each_value(index, metric_id, [&](ContextIndex context, double value) { sums[context] += value; });
}

SparseCosts Reader::inclusive(const Meta::MetricRecord& metric, ProfileId profile) const {
  SparseCosts costs;
  for_each_value(profiles_[profile].index, metric.inclusive_id,
                 [&](ContextIndex context, double value) { costs.emplace_back(context, value); });
  if (!std::ranges::is_sorted(costs)) std::ranges::sort(costs);
  return costs;
}

Traces Reader::traces() const {
  auto file = std::make_unique<CheckedFile>(facts_.folder, v4::kTraceFile);
  const auto header = file->section<v4::TracesSection>(0);
  const auto records = file->records<v4::Trace>(header.traces);
  std::vector<Traces::Trace> list;
  for (uint64_t i = 0; i < records.count; ++i) {
    const auto [index, begin, end] = records[i];
    list.push_back({profile_at(index, *file),
                    file->records<v4::TracePoint>(begin, (end - begin) / sizeof(v4::TracePoint))});
  }
  return {std::move(file), header, std::move(list)};
}

std::vector<std::filesystem::path> Reader::files() const {
  namespace fs = std::filesystem;
  std::error_code no_facts;
  std::vector<fs::path> paths(fs::directory_iterator(facts_.folder / kFactsFolder, no_facts), {});
  for (const v4::FileKind& kind : {v4::kMetaFile, v4::kProfileFile, v4::kContextFile, v4::kTraceFile}) {
    if (fs::exists(facts_.folder / kind.name)) paths.push_back(facts_.folder / kind.name);
  }
  return paths;
}

// The format has no checksums. But a damaged value is usually below its children's sum, or above its parent.
ByContext Reader::checked(ByContext costs) const {
  const Contexts& all = contexts();
  for (const ContextIndex context : all.ids()) {
    double below = 0;
    for (ContextIndex child{index_of(context) + 1}; child < all[context].end; child = all[child].end)
      below += costs[child];
    if (below > costs[context] * (1 + 1e-6)) profile_file_.damaged("a context costs less than its children");
  }
  return costs;
}

}  // namespace plumbline::database
