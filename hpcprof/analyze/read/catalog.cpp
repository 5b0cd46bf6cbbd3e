#include "hpcprof/analyze/read/catalog.hpp"

#include <algorithm>
#include <boost/core/demangle.hpp>

#include "hpcprof/database/write/cells.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

void add_path(Catalog::ModuleEntry& module, const std::string& path) {
  const auto place = std::ranges::lower_bound(module.paths, path);
  if (place == module.paths.end() || *place != path) module.paths.insert(place, path);
}

// The outcome must not depend on which came first.
void combine(Catalog::MetricEntry& ours, const Catalog::MetricEntry& theirs) {
  ours.id = std::min(ours.id, theirs.id);
  ours.role = std::max(ours.role, theirs.role);
  ours.facts.unit = std::max(ours.facts.unit, theirs.facts.unit);
  ours.facts.sampled |= theirs.facts.sampled;
  ours.facts.multiplexed |= theirs.facts.multiplexed;
  ours.facts.period = std::max(ours.facts.period, theirs.facts.period);
  ours.facts.amount += theirs.facts.amount;
  ours.facts.samples += theirs.facts.samples;
  ours.facts.partial_samples += theirs.facts.partial_samples;
}

}  // namespace

std::string Catalog::ModuleEntry::name() const { return is_vdso ? "[vdso]" : to_utf8(paths.front()); }

TextKey Catalog::add_text(std::string_view text) {
  const auto [entry, is_new] = texts.try_emplace(TextKey{content_hash(text)});
  if (is_new) entry->second = to_utf8(text);
  return entry->first;
}

LabelKey Catalog::add_label(const measurement::Label& label) {
  const auto [entry, is_new] = labels.try_emplace(LabelKey{content_hash(label.name)});
  const bool is_mangled = label.role == ContextRole::kGpuKernel && label.name.starts_with("_Z");
  if (is_new)
    entry->second.name = to_utf8(is_mangled ? boost::core::demangle(label.name.c_str()) : label.name);
  entry->second.role = std::max(entry->second.role, label.role);
  return entry->first;
}

ModuleKey Catalog::add_module(const measurement::NamedModule& module) {
  const auto identity = structure::Identity::of_module(module);
  const ModuleKey key{content_hash(identity.is_known() ? identity.bytes : module.path) >> 8};
  ModuleEntry& entry = modules[key];
  entry.identity = identity;
  entry.role = std::max(entry.role, module.role);
  entry.is_vdso |= (module.flags & measurement::kVdso) != 0;
  add_path(entry, module.path);
  return key;
}

SourceKey Catalog::add_source(const measurement::NamedSource& source, uint64_t start_realtime) {
  const uint64_t hash =
      hash_combine(hash_combine(content_hash(source.name), content_hash(source.file)), source.line);
  const auto [entry, is_new] = sources.try_emplace(SourceKey{hash >> 8});
  if (is_new) {
    const std::string file = source.file.starts_with('/')
                                 ? std::filesystem::path(source.file).lexically_normal().string()
                                 : source.file;
    entry->second = {source.name, file, source.line, start_realtime};
  }
  entry->second.first_run = std::min(entry->second.first_run, start_realtime);
  return entry->first;
}

MetricKey Catalog::add_metric(measurement::MetricId id, const measurement::NamedMetric& metric) {
  const MetricEntry added{id,
                          metric.role,
                          {.unit = static_cast<database::MetricFacts::Unit>(metric.unit),
                           .sampled = (metric.flags & measurement::kSampled) != 0,
                           .multiplexed = (metric.flags & measurement::kMultiplexed) != 0,
                           .period = metric.period}};
  const auto [entry, is_new] = metrics.try_emplace(MetricKey{content_hash(metric.name)}, added);
  if (is_new) entry->second.facts.name = to_utf8(metric.name);
  combine(entry->second, added);
  return entry->first;
}

RegionKey Catalog::add_region(RegionKey parent, std::string_view name) {
  const auto [entry, is_new] =
      regions.try_emplace(RegionKey{hash_combine(index_of(parent) + 1, content_hash(name))});
  if (is_new) entry->second = {parent, to_utf8(name)};
  return entry->first;
}

void Catalog::merge(Catalog& other) {
  // std::map::merge leaves in `other` only the keys that are in both.
  texts.merge(other.texts);
  regions.merge(other.regions);
  labels.merge(other.labels);
  for (const auto& [key, label] : other.labels) labels[key].role = std::max(labels[key].role, label.role);
  modules.merge(other.modules);
  for (const auto& [key, theirs] : other.modules) {
    ModuleEntry& ours = modules[key];
    ours.role = std::max(ours.role, theirs.role);
    ours.is_vdso |= theirs.is_vdso;
    for (const std::string& path : theirs.paths) add_path(ours, path);
  }
  sources.merge(other.sources);
  for (const auto& [key, theirs] : other.sources)
    sources[key].first_run = std::min(sources[key].first_run, theirs.first_run);
  metrics.merge(other.metrics);
  for (const auto& [key, metric] : other.metrics) combine(metrics[key], metric);
  for (const auto& [note, count] : other.notes) notes[note] += count;
}

Numbering<MetricKey> Catalog::number_metrics() const {
  if (metrics.size() > database::kMaxMetrics) {
    throw Error("The run has " + counted(metrics.size(), "metric") + ", and a database holds at most " +
                    std::to_string(database::kMaxMetrics) + ".",
                "Measure fewer events in one run.");
  }
  std::multimap<std::pair<measurement::MetricId, std::string_view>, MetricKey> sorted;
  for (const auto& [key, metric] : metrics) sorted.insert({{metric.id, metric.facts.name}, key});
  Numbering<MetricKey> numbers;
  for (const auto& [order, key] : sorted) numbers.number(key);
  return numbers;
}

// Breadth first, so that a parent comes before its children.
Numbering<RegionKey> Catalog::number_regions() const {
  std::map<RegionKey, std::multimap<std::string_view, RegionKey>> children;
  for (const auto& [key, region] : regions) children[region.parent].emplace(region.name, key);
  Numbering<RegionKey> numbers;
  for (size_t done = 0; done <= numbers.items().size(); ++done) {
    for (const auto& [name, key] : children[done == 0 ? RegionKey::kNone : numbers.items()[done - 1]])
      numbers.number(key);
  }
  return numbers;
}

}  // namespace plumbline::analyze
