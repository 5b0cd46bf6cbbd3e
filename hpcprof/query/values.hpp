// What was measured in the selected profiles. All costs in a report are read through this.
#pragma once

#include "hpcprof/query/job.hpp"

namespace plumbline::report {

struct Metric {
  enum class Unit { kCount, kSeconds, kBytes };  // As in MetricFacts.

  size_t index = 0;  // In meta.db, and in the facts.
  std::string_view name;
  std::string_view label;  // Without " (sec)".
  MetricRole role = MetricRole::kPlain;
  Unit unit = Unit::kCount;
  bool is_sampled = true;
  bool is_multiplexed = false;
  bool has_cost = false;  // Anywhere in the run.

  // System time has some of the samples of CPU time.
  bool has_own_samples() const { return is_sampled && !is_derived(role); }
};

inline const char* unit_name(Metric::Unit unit) {
  return unit == Metric::Unit::kSeconds ? "seconds" : unit == Metric::Unit::kBytes ? "bytes" : "count";
}

struct SampleCounts {
  uint64_t all = 0;
  uint64_t partial = 0;
};

class Values {
 public:
  Values(const database::Reader& reader, const Job& job);

  const std::vector<Metric>& metrics() const { return metrics_; }

  const database::ByContext& by_context(const Metric& metric) const;  // Inclusive.
  database::ByContext exclusive_by_context(const Metric& metric) const;
  double total(const Metric& metric) const { return by_context(metric)[database::kRootContext]; }
  double share(const Metric& metric, double cost) const {
    return total(metric) > 0 ? cost / total(metric) : 0;
  }

  // Adds `weight` times the inclusive costs of the contexts.
  void add_by_profile(const Metric& metric, std::span<const database::ContextIndex> contexts, double weight,
                      ByProfile& sums) const;

  // In one metric, or in all. Nothing if the database does not say.
  std::optional<SampleCounts> samples(const Metric* metric = nullptr) const;
  // What one sample weighs on average; 0 for a metric that is exact.
  double sample_weight(const Metric& metric) const;

  // Calls `visit(profile, record)` with the selected rows of a table of the facts.
  template <class Record, class Visit>
  void for_each(Visit visit) const {
    const database::Rows<Record> rows(reader_.facts());
    for (const ProfileId profile : job_.selected) {
      for (const Record& record : rows[profile]) visit(profile, record);
    }
  }

 private:
  const database::Reader& reader_;
  const Job& job_;
  std::vector<Metric> metrics_;
  std::vector<database::Lazy<database::ByContext>> sums_;  // By metric.
};

}  // namespace plumbline::report
