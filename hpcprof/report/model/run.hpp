// One opened database, as every view, finding and export starts from it. Several threads may use it at once.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "hpcprof/report/model/call_tree.hpp"
#include "hpcprof/report/model/job.hpp"

namespace plumbline::report {

struct Metric {
  enum class Unit { kCount, kSeconds, kBytes };

  size_t index = 0;  // In meta.db, and in the tables of `facts`.
  std::string_view name;
  Unit unit = Unit::kCount;
  bool is_sampled = true;
  bool is_multiplexed = false;
  bool has_cost = false;
};

struct SampleCounts {
  uint64_t all = 0;
  uint64_t partial = 0;
};

class Run {
 public:
  explicit Run(const std::filesystem::path& database, const Choice& choice = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const database::Reader& reader() const { return reader_; }
  const std::optional<database::RunFacts>& facts() const { return facts_; }  // HPCToolkit's have none.
  std::string_view command() const { return facts_ ? facts_->command : reader_.meta().title; }
  const CallTree& tree() const { return tree_; }
  const Job& job() const { return job_; }
  const std::vector<Metric>& metrics() const { return metrics_; }

  // By its whole name; null if there is none.
  const Metric* find_metric(std::string_view name) const;
  // By its name or an unambiguous start of it, in any letter case. Without a name, the first sampled metric
  // that has a cost. Throws an Error that lists the metrics.
  const Metric& choose_metric(std::string_view name) const;

  // Summed over the chosen profiles.
  const std::vector<double>& inclusive_by_context(const Metric& metric) const;
  const Costs& costs(const Metric& metric) const;

  // The inclusive cost of some nodes, none of which lies under another.
  ByProfile by_profile(const Metric& metric, std::span<const NodeId> nodes) const;
  // The inclusive cost of a node, without that of those of the sorted `left_out` that lie under it.
  ByProfile by_profile(const Metric& metric, NodeId node, std::span<const NodeId> left_out = {}) const;

  // Of the chosen ranks, in one metric or in all. HPCToolkit does not keep them.
  std::optional<SampleCounts> samples(const Metric* metric = nullptr) const;
  // What one sample weighs on average; 0 for a metric that is exact.
  double sample_weight(const Metric& metric) const;

 private:
  struct Sums {
    std::mutex reading;
    std::vector<double> by_context;
    std::optional<Costs> by_node;
  };

  void add_nodes(const Metric& metric, std::span<const NodeId> nodes, double weight, ByProfile& values) const;

  database::Reader reader_;
  std::optional<database::RunFacts> facts_;
  Job job_;
  CallTree tree_;
  std::vector<Metric> metrics_;
  mutable std::vector<Sums> sums_;  // By metric, each read when it is first asked for.
};

}  // namespace plumbline::report
