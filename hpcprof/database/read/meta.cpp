#include "hpcprof/database/read/meta.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

namespace plumbline::database {
namespace {

enum Section { kGeneral, kIdNames, kMetrics, kContexts, kTexts, kModules, kFiles, kFunctions };

std::vector<std::string_view> read_identifier_kinds(const CheckedFile& file) {
  const auto header = file.section<v4::Pair<v4::Pointer, uint8_t>>(kIdNames);
  const auto names = file.records<v4::Pointer>(header.key, header.value);
  std::vector<std::string_view> kinds;
  for (uint64_t i = 0; i < names.count; ++i) kinds.push_back(file.text(names[i]));
  return kinds;
}

// A metric without inclusive values says nothing about call paths, and is left out.
std::vector<Meta::MetricRecord> read_metrics(const CheckedFile& file) {
  const auto is_inclusive = [&](v4::Pointer scope) {
    return file.get<v4::PropagationScope>(scope).type == v4::ScopeType::kExecution;
  };
  const auto header = file.section<v4::MetricsSection>(kMetrics);
  const auto all =
      file.records<v4::MetricDescription>(header.metrics, header.metric_count, header.metric_stride);
  std::vector<Meta::MetricRecord> metrics;
  for (uint64_t i = 0; i < all.count; ++i) {
    const auto stored = all[i];
    const auto instances =
        file.records<v4::ScopeInstance>(stored.instances, stored.instance_count, header.instance_stride);
    const auto summaries = file.records<v4::Summary>(stored.summaries, stored.summary_count,
                                                     static_cast<uint8_t>(header.summary_stride));
    uint64_t instance = 0;
    while (instance < instances.count && !is_inclusive(instances[instance].scope)) ++instance;
    if (instance == instances.count) continue;
    Meta::MetricRecord metric{.name = file.text(stored.name), .inclusive_id = instances[instance].metric_id};
    for (uint64_t k = 0; k < summaries.count; ++k) {
      const v4::Summary summary = summaries[k];
      const bool is_sum = summary.combine == v4::Combine::kSum && file.text(summary.formula) == "$$";
      if (is_sum && is_inclusive(summary.scope)) metric.sum_id = summary.metric_id;
    }
    metrics.push_back(metric);
  }
  return metrics;
}

// Turns the records of meta.db, which point at each other, into Contexts.
class ContextReader {
 public:
  ContextReader(const CheckedFile& file, Contexts& contexts) : file_(file), contexts_(contexts) {
    for (uint64_t i = 0; i < modules_.count; ++i) contexts.modules.push_back({file.text(modules_[i].path)});
    for (uint64_t i = 0; i < functions_.count; ++i)
      contexts.functions.push_back({file.text(functions_[i].name)});
    for (uint64_t i = 0; i < files_.count; ++i) {
      // A copied file is stored under the path of its copy, which is the original's below `src`.
      const std::string_view path = file.text(files_[i].path);
      const std::string_view copy = files_[i].flags & v4::Path::kCopied ? path : "";
      contexts.files.push_back({path.substr(copy.starts_with("src/") ? 3 : 0), copy});
    }
  }

  void read_all() {
    const auto header = file_.section<v4::ContextsSection>(kContexts);
    const auto entries =
        file_.records<v4::EntryPoint>(header.entry_points, header.count, static_cast<uint8_t>(header.stride));
    for (uint64_t i = 0; i < entries.count; ++i) {
      add(kRootContext, add_element(read_entry(entries[i])), entries[i].id, entries[i].children);
      while (!pending_.empty()) {
        const auto [parent, at, end] = pending_.back();
        if (at >= end) {
          contexts_.close(parent);
          pending_.pop_back();
          continue;
        }
        const auto record = file_.get<v4::ContextRecord>(at);
        pending_.back().next += sizeof record + record.words * sizeof(uint64_t);
        add(parent, element_of(record, at + sizeof record), record.id, record.children);
      }
    }
    contexts_.close(kRootContext);
  }

 private:
  using Element = Meta::Element;

  static constexpr uint32_t kStride = 1 << 14;

  using Key = std::array<uint64_t, 6>;
  struct Hash {
    size_t operator()(const Key& key) const {
      return key[0] + key[1] * 0x9E3779B97F4A7C15 + key[2] * 0xBF58476D1CE4E5B9 +
             key[3] * 0x94D049BB133111EB + key[4] * 0xD6E8FEB86659FD93 + key[5] * 0xA0761D6478BD642F;
    }
  };

  struct Siblings {
    ContextIndex parent;
    v4::Pointer next;
    v4::Pointer end;
  };

  void add(ContextIndex parent, uint32_t element, uint32_t id, const v4::Section& children) {
    if (contexts_.size() > file_.size() / sizeof(v4::ContextRecord))
      file_.damaged("its contexts form a cycle");
    file_.records<char>(children.start, children.size);
    const ContextIndex added = contexts_.add(parent, element, id);
    pending_.push_back({added, children.start, children.start + children.size});
    if (index_of(added) % kStride == 0) file_.count_as_read(kStride * 2 * sizeof(v4::ContextRecord));
  }

  uint32_t add_element(const Element& element) {
    contexts_.elements.push_back(element);
    return contexts_.elements.size() - 1;
  }

  // Equal records have equal elements.
  uint32_t element_of(const v4::ContextRecord& record, v4::Pointer start) {
    const size_t count = !!(record.flags & record.kHasFunction) + 2 * !!(record.flags & record.kHasSource) +
                         2 * !!(record.flags & record.kHasPoint);
    const auto words = file_.records<uint64_t>(start, count);
    Key key{uint64_t{record.flags} << 16 | index_of(record.relation) << 8 | index_of(record.type)};
    for (size_t i = 0; i < count; ++i) key[i + 1] = words[i];
    const auto [known, is_new] = elements_.try_emplace(key);
    return is_new ? known->second = add_element(read_element(record, start)) : known->second;
  }

  Element read_entry(const v4::EntryPoint& entry) {
    using enum ContextRole;
    const auto type = static_cast<uint16_t>(entry.type);
    const auto function = static_cast<uint32_t>(contexts_.functions.size());
    contexts_.functions.push_back({file_.text(entry.name), type == 1   ? kMainEntry
                                                           : type == 2 ? kThreadEntry
                                                                       : kUnknownEntry});
    return {.kind = Element::Kind::kEntry, .function = function};
  }

  // The record's optional words start at `words`. They fill in what its function leaves unsaid.
  Element read_element(const v4::ContextRecord& record, v4::Pointer words) const {
    if (record.relation > v4::Relation::kInlinedCall || record.type > v4::LexicalType::kInstruction)
      file_.damaged("a context is of no known kind");
    const auto next_word = [&] {
      return file_.get<uint64_t>(std::exchange(words, words + sizeof(uint64_t)));
    };
    const uint32_t function =
        record.flags & record.kHasFunction ? file_.number_in(functions_, next_word()) : 0;
    v4::Function whole = function ? functions_[function - 1] : v4::Function();
    if (record.flags & record.kHasSource) {
      const uint64_t source[] = {next_word(), next_word()};
      if (!whole.file)
        std::tie(whole.file, whole.line) = std::pair(source[0], static_cast<uint32_t>(source[1]));
    }
    if ((record.flags & record.kHasPoint) && !whole.module) {
      whole.module = next_word();
      whole.offset = next_word();
    }
    return {.kind = static_cast<Element::Kind>(record.type),
            .relation = record.relation,
            .function = function,
            .module = file_.number_in(modules_, whole.module),
            .file = file_.number_in(files_, whole.file),
            .line = whole.line,
            .offset = whole.offset};
  }

  const CheckedFile& file_;
  Contexts& contexts_;
  const Records<v4::Path> modules_ = file_.array<v4::Path>(kModules);
  const Records<v4::Path> files_ = file_.array<v4::Path>(kFiles);
  const Records<v4::Function> functions_ = file_.array<v4::Function>(kFunctions);
  std::vector<Siblings> pending_;
  boost::unordered_flat_map<Key, uint32_t, Hash> elements_;
};

}  // namespace

Meta::Meta(const CheckedFile& file)
    : title(file.text(file.section<v4::Pointer>(kGeneral))),
      identifier_kinds(read_identifier_kinds(file)),
      metrics(read_metrics(file)) {}

Contexts::Contexts(const CheckedFile& file) {
  // Any context but an entry point has at least one optional word.
  links_.reserve(file.size() / (sizeof(v4::ContextRecord) + sizeof(uint64_t)));
  ContextReader(file, *this).read_all();
  file.count_as_read(file.size());
  if (ids_.empty()) return;
  by_id_.reserve(size());
  for (const ContextIndex context : ids()) by_id_.emplace_back(ids_[context], context);
  if (!std::ranges::is_sorted(by_id_)) std::ranges::sort(by_id_);
  if (std::ranges::adjacent_find(by_id_, [](auto a, auto b) { return a.first == b.first; }) != by_id_.end())
    file.damaged("two contexts have the same id");
}

ContextIndex Contexts::add(ContextIndex parent, uint32_t element, uint32_t id) {
  if (!ids_.empty() || id != size()) {
    while (ids_.size() < size()) ids_.push_back(ids_.size());
    ids_.push_back(id);
  }
  return links_.add({parent, {}, element});
}

std::optional<ContextIndex> Contexts::search(uint32_t id) const {
  if (id < by_id_.size() && by_id_[id].first == id) return by_id_[id].second;  // Ids are usually dense.
  const auto found = std::ranges::lower_bound(by_id_, std::pair(id, kRootContext));
  if (found == by_id_.end() || found->first != id) return std::nullopt;
  return found->second;
}

}  // namespace plumbline::database
