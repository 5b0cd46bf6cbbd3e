#include "hpcprof/database/read/meta.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "hpcprof/database/read/file.hpp"

namespace plumbline::database {
namespace {

enum MetaSection { kGeneralSection, kIdNamesSection, kMetricsSection, kContextsSection, kFilesSection = 6 };

std::vector<std::string_view> read_identifier_kinds(const CheckedFile& file) {
  const auto header = file.section<v4::Pair<v4::Pointer, uint8_t>>(kIdNamesSection);
  const auto names = file.records<v4::Pointer>(header.key, header.value);
  std::vector<std::string_view> kinds;
  for (uint64_t i = 0; i < names.count; ++i) kinds.push_back(file.text(names[i]));
  return kinds;
}

// A metric without inclusive values says nothing about call paths, and is left out.
std::vector<Meta::Metric> read_metrics(const CheckedFile& file) {
  const auto is_inclusive = [&](v4::Pointer scope) {
    return file.get<v4::PropagationScope>(scope).type == v4::ScopeType::kExecution;
  };
  const auto header = file.section<v4::MetricsSection>(kMetricsSection);
  const auto all =
      file.records<v4::MetricDescription>(header.metrics, header.metric_count, header.metric_stride);
  std::vector<Meta::Metric> metrics;
  for (uint64_t i = 0; i < all.count; ++i) {
    const v4::MetricDescription stored = all[i];
    const auto instances =
        file.records<v4::ScopeInstance>(stored.instances, stored.instance_count, header.instance_stride);
    const auto summaries = file.records<v4::Summary>(stored.summaries, stored.summary_count,
                                                     static_cast<uint8_t>(header.summary_stride));
    uint64_t instance = 0;
    while (instance < instances.count && !is_inclusive(instances[instance].scope)) ++instance;
    if (instance == instances.count) continue;
    Meta::Metric metric{.name = file.text(stored.name), .inclusive_id = instances[instance].metric_id};
    for (uint64_t k = 0; k < summaries.count; ++k) {
      const v4::Summary summary = summaries[k];
      const bool is_sum = summary.combine == v4::Combine::kSum && file.text(summary.formula) == "$$";
      if (is_sum && is_inclusive(summary.scope)) metric.sum_id = summary.metric_id;
    }
    metrics.push_back(metric);
  }
  return metrics;
}

// A file that was copied is stored under the path of its copy: the original's, below `src`.
Meta::SourceFile source_file(const CheckedFile& file, const v4::Path& record) {
  const std::string_view stored = file.text(record.path);
  if ((record.flags & v4::Path::kCopied) == 0) return {.path = stored};
  return {.path = stored.substr(stored.starts_with("src/") ? 3 : 0), .copy = stored};
}

std::vector<Meta::SourceFile> read_source_files(const CheckedFile& file) {
  const auto all = file.records<v4::Path>(file.section<v4::Array>(kFilesSection));
  std::vector<Meta::SourceFile> files;
  for (uint64_t i = 0; i < all.count; ++i) files.push_back(source_file(file, all[i]));
  return files;
}

// `flex` is where the record's optional words start.
Meta::Context read_context(const CheckedFile& file, const v4::ContextRecord& record, v4::Pointer flex) {
  if (record.relation > v4::Relation::kInlinedCall || record.type > v4::LexicalType::kInstruction) {
    file.damaged("a context is of no known kind");
  }
  const auto next_word = [&] { return file.get<uint64_t>(std::exchange(flex, flex + sizeof(uint64_t))); };
  v4::Function whole;  // The context's own words fill in what its function leaves unsaid.
  if (record.flags & v4::ContextRecord::kHasFunction) whole = file.get<v4::Function>(next_word());
  if (record.flags & v4::ContextRecord::kHasSource) {
    const uint64_t words[] = {next_word(), next_word()};
    if (!whole.file) std::tie(whole.file, whole.line) = std::pair(words[0], static_cast<uint32_t>(words[1]));
  }
  if ((record.flags & v4::ContextRecord::kHasPoint) && !whole.module) {
    whole.module = next_word();
    whole.offset = next_word();
  }
  const auto path = [&](v4::Pointer at) { return at ? file.get<v4::Path>(at) : v4::Path(); };
  return {.id = record.id,
          .kind = static_cast<Meta::Kind>(record.type),
          .relation = record.relation,
          .line = whole.line,
          .name = file.text(whole.name),
          .file = source_file(file, path(whole.file)).path,
          .module = file.text(path(whole.module).path),
          .offset = whole.offset};
}

std::vector<Meta::Context> read_contexts(const CheckedFile& file) {
  struct Siblings {
    ContextIndex parent;
    v4::Pointer next;
    v4::Pointer end;
  };
  std::vector<Meta::Context> contexts(1);
  // Any but an entry point has at least one optional word.
  contexts.reserve(file.size() / (sizeof(v4::ContextRecord) + sizeof(uint64_t)));
  std::vector<Siblings> pending;
  const auto add = [&](const Meta::Context& context, ContextIndex parent, const v4::Section& children) {
    if (contexts.size() > file.size() / sizeof(v4::ContextRecord)) file.damaged("its contexts form a cycle");
    file.records<char>(children.start, children.size);
    pending.push_back(
        {static_cast<ContextIndex>(contexts.size()), children.start, children.start + children.size});
    contexts.emplace_back(context).parent = parent;
  };

  const auto header = file.section<v4::ContextsSection>(kContextsSection);
  const auto entries =
      file.records<v4::EntryPoint>(header.entry_points, header.count, static_cast<uint8_t>(header.stride));
  for (uint64_t i = 0; i < entries.count; ++i) {
    const v4::EntryPoint entry = entries[i];
    add({.id = entry.id, .kind = Meta::Kind::kEntry, .name = file.text(entry.name)}, 0, entry.children);
    while (!pending.empty()) {
      const auto [parent, at, end] = pending.back();
      if (at >= end) {
        contexts[parent].end = contexts.size();
        pending.pop_back();
        continue;
      }
      const auto record = file.get<v4::ContextRecord>(at);
      pending.back().next += sizeof record + record.words * sizeof(uint64_t);
      add(read_context(file, record, at + sizeof record), parent, record.children);
    }
  }
  contexts[0].end = contexts.size();
  return contexts;
}

}  // namespace

Meta::Meta(const CheckedFile& file)
    : title(file.text(file.section<v4::Pointer>(kGeneralSection))),
      identifier_kinds(read_identifier_kinds(file)),
      metrics(read_metrics(file)),
      files(read_source_files(file)),
      contexts(read_contexts(file)) {
  for (ContextIndex i = 0; i < contexts.size(); ++i) by_id_.emplace_back(contexts[i].id, i);
  if (!std::ranges::is_sorted(by_id_)) std::ranges::sort(by_id_);
  const auto same_id = [](const auto& a, const auto& b) { return a.first == b.first; };
  if (std::adjacent_find(by_id_.begin(), by_id_.end(), same_id) != by_id_.end()) {
    file.damaged("two contexts have the same id");
  }
}

std::optional<ContextIndex> Meta::find(uint32_t id) const {
  if (id < by_id_.size() && by_id_[id].first == id) return by_id_[id].second;  // Ids are usually dense.
  const auto found = std::lower_bound(by_id_.begin(), by_id_.end(), std::pair(id, ContextIndex{0}));
  if (found == by_id_.end() || found->first != id) return std::nullopt;
  return found->second;
}

}  // namespace plumbline::database
