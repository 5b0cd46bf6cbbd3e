// What was measured, as far as it is selected. All costs in a report are read through this.
#pragma once

#include "hpcprof/query/cost_filter.hpp"

namespace plumbline::report {

struct SampleCounts {
  uint64_t all = 0;
  uint64_t partial = 0;
};

class Values {
 public:
  Values(const database::Reader& reader, const Job& job, const Selection& selection);

  const std::vector<Metric>& metrics() const { return metrics_; }
  // Adds one of the selection's definitions as a metric, unless some context would cost less than nothing.
  bool define(Metric sum);
  const CostFilter& filter() const { return filter_; }

  const database::ByContext& by_context(const Metric& metric) const;  // Inclusive.
  database::ByContext exclusive_by_context(const Metric& metric) const;
  double total(const Metric& metric) const { return by_context(metric)[database::kRootContext]; }
  double share(const Metric& metric, double cost) const {
    return total(metric) > 0 ? cost / total(metric) : 0;
  }

  // The exclusive costs of one profile.
  database::SparseCosts own_costs(const Metric& metric, ProfileId profile) const;
  // Adds `weight` times the inclusive costs of the contexts.
  void add_by_profile(const Metric& metric, std::span<const database::ContextIndex> contexts, double weight,
                      ByProfile& sums) const;

  // Visits those costs instead. A profile may come several times, and need not be a selected one.
  void for_each_profile(const Metric& metric, std::span<const database::ContextIndex> contexts,
                        const database::ProfileVisitor& visit) const;

  // In one metric, or in all. Nothing if the database does not say, as for a part of a profile.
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
  struct OwnCost {
    ContextIndex context;
    ProfileId profile;
    double cost;
  };

  template <class Read, class Visit>
  void read_contexts(const Metric& metric, std::span<const ContextIndex> contexts, Read read,
                     const Visit& visit) const;
  database::ByContext of_whole_profiles(const Metric& metric) const;
  const std::vector<OwnCost>& in_window(const Metric& metric) const;

  const database::Reader& reader_;
  const Job& job_;
  const Selection& selection_;
  CostFilter filter_;
  std::vector<Metric> metrics_;
  std::vector<database::Lazy<database::ByContext>> sums_;      // By metric, as is the next.
  std::vector<database::Lazy<std::vector<OwnCost>>> windows_;  // Each is sorted by context.
};

}  // namespace plumbline::report
