#include "hpcprof/query/values.hpp"

#include <numeric>

#include "hpcprof/query/call_tree.hpp"

namespace plumbline::report {

Values::Values(const database::Reader& reader, const Job& job)
    : reader_(reader), job_(job), sums_(reader.meta().metrics.size()) {
  for (const database::Meta::MetricRecord& stored : reader.meta().metrics) {
    const database::MetricFacts& known = reader.facts().metrics[metrics_.size()];
    ByProfile totals(job.profiles.size());
    reader.add_by_profile(0, stored, 1, totals);
    metrics_.push_back({.index = metrics_.size(),
                        .name = stored.name,
                        .label = stored.name.substr(0, stored.name.rfind(" (sec)")),
                        .role = stored.role,
                        .unit = static_cast<Metric::Unit>(known.unit),
                        .is_sampled = known.sampled,
                        .is_multiplexed = known.multiplexed,
                        .has_cost = std::accumulate(totals.begin(), totals.end(), 0.0) > 0});
  }
}

const ByContext& Values::by_context(const Metric& metric) const {
  return sums_[metric.index].get([&] {
    const auto& stored = reader_.meta().metrics[metric.index];
    if (!job_.leaves_out_only_helpers()) return reader_.inclusive(stored, job_.selected);
    // The sum of all profiles is stored, and helpers have few contexts. So subtracting them is quicker.
    ByContext sums = reader_.inclusive(stored);
    if (job_.helpers_left_out.empty()) return sums;
    const ByContext helpers = reader_.inclusive(stored, job_.helpers_left_out);
    for (const ContextIndex i : sums.ids())
      sums[i] = helpers[i] >= sums[i] * (1 - 1e-9) ? 0 : sums[i] - helpers[i];
    return sums;
  });
}

ByContext Values::exclusive_by_context(const Metric& metric) const {
  return without_children(reader_.contexts(), by_context(metric));
}

void Values::add_by_profile(const Metric& metric, std::span<const ContextIndex> contexts, double weight,
                            ByProfile& sums) const {
  const Contexts& all = reader_.contexts();
  for (const ContextIndex context : contexts)
    reader_.add_by_profile(all[context].id, reader_.meta().metrics[metric.index], weight, sums);
}

std::optional<SampleCounts> Values::samples(const Metric* metric) const {
  const database::Facts& facts = reader_.facts();
  if (!facts.has_sample_counts) return std::nullopt;
  SampleCounts counts;
  const auto add = [&](size_t index, const auto& source) {
    if (metric ? !metric->is_sampled || metric->index != index : !metrics_[index].has_own_samples()) return;
    counts.all += source.samples;
    counts.partial += source.partial_samples;
  };
  if (job_.selected.size() == job_.profiles.size()) {
    for (size_t i = 0; i < metrics_.size(); ++i) add(i, facts.metrics[i]);
    return counts;
  }
  for_each<database::TotalRecord>([&](ProfileId, const auto& record) {
    facts.require(record.metric < metrics_.size(), record.kTable);
    add(record.metric, record);
  });
  return counts;
}

double Values::sample_weight(const Metric& metric) const {
  if (!metric.is_sampled) return 0;
  const database::MetricFacts& known = reader_.facts().metrics[metric.index];
  if (reader_.facts().has_sample_counts) {
    // A thread that has slowed down has samples that weigh more than the mean.
    return known.samples > 0 ? std::max(known.value(known.amount) / known.samples, known.value(known.period))
                             : 0;
  }
  // No context can cost less than one sample, so the cheapest bounds the weight.
  double least = 0;
  for (const double cost : exclusive_by_context(metric)) {
    if (cost > 0 && (least == 0 || cost < least)) least = cost;
  }
  return least;
}

}  // namespace plumbline::report
