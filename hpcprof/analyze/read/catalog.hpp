// The names that the files of a run use. A name's key is its hash. So threads and workers need not agree on
// numbers, and sorting by key gives the same order however the work was shared.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "hpcprof/analyze/base/numbering.hpp"
#include "hpcprof/database/facts/run.hpp"
#include "libcommon/measurement/reader.hpp"
#include "libcommon/structure/identity.hpp"

namespace plumbline::analyze {

enum class TextKey : uint64_t {};
enum class LabelKey : uint64_t {};
enum class ModuleKey : uint64_t {};  // Of 56 bits, to fit a FrameKey.
enum class SourceKey : uint64_t {};  // So is this.
enum class MetricKey : uint64_t {};
enum class RegionKey : uint64_t { kNone };

// If files disagree on a role the highest wins, so any wins over kUntold.
struct Catalog {
  struct ModuleEntry {
    structure::Identity identity;
    ModuleRole role{};
    bool is_vdso = false;
    std::vector<std::string> paths;  // Sorted. One build may have been loaded from several.

    std::string name() const;  // The path that the database gives.
  };
  struct MetricEntry {
    measurement::MetricId id{};  // Its place among the events that prof-run was given.
    MetricRole role{};
    database::MetricFacts facts;
  };
  // An interpreted function.
  struct SourceEntry {
    std::string name;
    std::string file;
    uint32_t line = 0;
    uint64_t first_run = 0;  // When the first process that has it started, on the wall clock.
  };

  struct RegionEntry {
    RegionKey parent = RegionKey::kNone;
    std::string name;
  };

  TextKey add_text(std::string_view text);
  LabelKey add_label(const measurement::Label& label);
  ModuleKey add_module(const measurement::NamedModule& module);
  SourceKey add_source(const measurement::NamedSource& source, uint64_t start_realtime);
  MetricKey add_metric(measurement::MetricId id, const measurement::NamedMetric& metric);
  RegionKey add_region(RegionKey parent, std::string_view name);

  void merge(Catalog& other);

  // As the database numbers them.
  Numbering<MetricKey> number_metrics() const;
  Numbering<RegionKey> number_regions() const;

  std::map<TextKey, std::string> texts;  // Hosts and commands.
  std::map<LabelKey, measurement::Label> labels;
  std::map<ModuleKey, ModuleEntry> modules;
  std::map<SourceKey, SourceEntry> sources;
  std::map<MetricKey, MetricEntry> metrics;
  std::map<RegionKey, RegionEntry> regions;
  std::map<std::string, uint64_t> notes;  // With how many processes left each.
};

}  // namespace plumbline::analyze
