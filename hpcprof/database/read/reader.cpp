#include "hpcprof/database/read/reader.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <numeric>

#include "libcommon/support/error.hpp"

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
    file.count_as_read(values_.count * sizeof(Value));
  }

  uint64_t row_count() const { return rows_.count; }
  RowKey row_key(uint64_t row) const { return rows_[row].key; }

  template <class Visit>
  void for_each_in_row(uint64_t row, Visit visit) const {
    const uint64_t begin = rows_[row].value;
    const uint64_t end = row + 1 < rows_.count ? rows_[row + 1].value : values_.count;
    if (begin > end || end > values_.count) file_.damaged("its values are out of order");
    for (uint64_t i = begin; i < end; ++i) {
      const Value entry = values_[i];
      if (!std::isfinite(entry.value)) file_.damaged("a value is not a number");
      visit(entry.key, entry.value);
    }
  }

 private:
  const CheckedFile& file_;
  Records<Value> values_;
  Records<Start> rows_;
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
    : folder_(require_database(folder)),
      meta_file_(folder, v4::kMetaFile),
      profile_file_(folder, v4::kProfileFile),
      context_file_(folder, v4::kContextFile),
      meta_(meta_file_),
      profile_records_(profile_file_.records<v4::ProfileInfo>(profile_file_.section<v4::Array>(0))),
      context_records_(context_file_.records<v4::SparseBlock>(context_file_.section<v4::Array>(0))) {
  if (profile_records_.count == 0) profile_file_.damaged("it has no summary");
  places_.assign(profile_records_.count, kSummary);
  for (uint32_t index = 1; index < profile_records_.count; ++index) {
    if (profile_records_[index].flags & v4::ProfileInfo::kIsSummary) continue;
    places_[index] = profiles_.size();
    Profile& profile = profiles_.emplace_back(Profile{.index = index});
    for_each_identifier(profile_file_, meta_, profile_records_[index],
                        [&](std::string_view kind, uint32_t id) {
                          if (kind == "NODE") profile.node = id;
                          if (kind == "RANK") profile.rank = id;
                          if (kind == "THREAD") profile.thread = id;
                        });
  }
}

std::string Reader::profile_name(size_t profile) const {
  std::string name;
  const v4::ProfileInfo record = profile_records_[profiles_[profile].index];
  for_each_identifier(profile_file_, meta_, record, [&](std::string_view kind, uint32_t id) {
    if (kind == "NODE" || kind == "CORE") return;
    name += (name.empty() ? "" : " ") + boost::to_lower_copy(std::string(kind)) + " " + std::to_string(id);
  });
  return name;
}

std::optional<std::filesystem::path> Reader::copy_of(std::string_view file) const {
  for (const Meta::SourceFile& source : meta_.files) {
    if (source.path != file || source.copy.empty()) continue;
    // A database from elsewhere must not put this machine's files into a report.
    std::error_code error;
    const std::filesystem::path copy = std::filesystem::canonical(folder_ / source.copy, error);
    if (error || !std::filesystem::is_regular_file(copy)) continue;
    if (*copy.lexically_relative(std::filesystem::canonical(folder_)).begin() != "..") return copy;
  }
  return std::nullopt;
}

std::vector<double> Reader::inclusive(const Meta::Metric& metric) const {
  if (!metric.sum_id) {
    std::vector<size_t> all(profiles_.size());
    std::iota(all.begin(), all.end(), 0);
    return inclusive(metric, all);
  }
  std::vector<double> by_context(meta_.contexts.size());
  add_profile(0, *metric.sum_id, by_context);
  check_nesting(by_context);
  return by_context;
}

std::vector<double> Reader::inclusive(const Meta::Metric& metric, std::span<const size_t> profiles) const {
  std::vector<double> by_context(meta_.contexts.size());
  for (const size_t profile : profiles)
    add_profile(profiles_[profile].index, metric.inclusive_id, by_context);
  check_nesting(by_context);
  return by_context;
}

double Reader::total(const Meta::Metric& metric) const {
  std::vector<double> by_profile(profiles_.size());
  add_across_profiles(0, metric, 1, by_profile);
  return std::accumulate(by_profile.begin(), by_profile.end(), 0.0);
}

void Reader::add_across_profiles(ContextIndex context, const Meta::Metric& metric, double weight,
                                 std::span<double> by_profile) const {
  const uint32_t id = meta_.contexts[context].id;
  if (id >= context_records_.count) context_file_.damaged("it lacks a context that meta.db has");
  const ContextBlock block(context_file_, context_records_[id]);
  for (uint64_t row = 0; row < block.row_count(); ++row) {
    if (block.row_key(row) != metric.inclusive_id) continue;
    block.for_each_in_row(row, [&](uint32_t index, double value) {
      const std::optional<size_t> profile = find_profile(index);
      if (!profile) context_file_.damaged("it has a profile that profile.db lacks");
      by_profile[*profile] += weight * value;
    });
  }
}

void Reader::add_profile(uint32_t index, uint16_t metric_id, std::span<double> by_context) const {
  const ProfileBlock block(profile_file_, profile_records_[index].block);
  for (uint64_t row = 0; row < block.row_count(); ++row) {
    const std::optional<ContextIndex> context = meta_.find(block.row_key(row));
    if (!context) continue;
    block.for_each_in_row(row, [&](uint16_t id, double value) {
      if (id == metric_id) by_context[*context] += value;
    });
  }
}

// The format has no checksums, but a value that was changed seldom still fits between its neighbours.
void Reader::check_nesting(std::span<const double> by_context) const {
  std::vector<double> below(by_context.size());
  for (size_t i = by_context.size(); i-- > 0;) {
    if (below[i] > by_context[i] * (1 + 1e-6))
      profile_file_.damaged("a context costs less than its children");
    below[meta_.contexts[i].parent] += by_context[i];
  }
}

}  // namespace plumbline::database
