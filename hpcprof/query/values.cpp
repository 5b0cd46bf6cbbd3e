#include "hpcprof/query/values.hpp"

#include <map>
#include <numeric>

#include "hpcprof/query/call_tree.hpp"

namespace plumbline::report {

Values::Values(const database::Reader& reader, const Job& job, const Selection& selection)
    : reader_(reader),
      job_(job),
      selection_(selection),
      filter_(reader, job, selection),
      sums_(reader.meta().metrics.size() + selection.definitions.size()),
      windows_(sums_.size()) {
  metrics_.reserve(sums_.size());  // Terms point at them.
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
    metrics_.back().has_cost &= metrics_.back().is_known = filter_.can_cut(metrics_.back());
  }
}

bool Values::define(Metric sum) {
  ByContext own(reader_.contexts().size()), size(own.size());
  for (const auto [metric, factor] : sum.terms) {
    const ByContext part = exclusive_by_context(*metric);
    for (const ContextIndex i : own.ids()) {
      own[i] += factor * part[i];
      size[i] += std::abs(factor) * by_context(*metric)[i];
    }
    sum.is_sampled |= metric->is_sampled;
    sum.has_cost |= metric->has_cost;
  }
  for (const ContextIndex i : own.ids()) {
    if (own[i] < -1e-9 * size[i]) return false;
  }
  sum.index = metrics_.size();
  metrics_.push_back(std::move(sum));
  return true;
}

ByContext Values::of_whole_profiles(const Metric& metric) const {
  const auto& stored = reader_.meta().metrics[metric.index];
  if (!job_.leaves_out_only_helpers()) return reader_.inclusive(stored, job_.selected);
  // The sum of all profiles is stored, and helpers have few contexts. So subtracting them is quicker.
  ByContext sums = reader_.inclusive(stored);
  if (job_.helpers_left_out.empty()) return sums;
  const ByContext helpers = reader_.inclusive(stored, job_.helpers_left_out);
  for (const ContextIndex i : sums.ids())
    sums[i] = helpers[i] >= sums[i] * (1 - 1e-9) ? 0 : sums[i] - helpers[i];
  return sums;
}

const ByContext& Values::by_context(const Metric& metric) const {
  return sums_[metric.index].get([&] {
    if (metric.terms.empty() && !selection_.cuts_profiles()) return of_whole_profiles(metric);

    const Contexts& contexts = reader_.contexts();
    ByContext sums(contexts.size());
    if (!metric.terms.empty()) {
      for (const auto [input, factor] : metric.terms) {
        const ByContext& part = by_context(*input);
        for (const ContextIndex i : sums.ids()) sums[i] += factor * part[i];
      }
      return sums;
    }
    if (selection_.is_by_time()) {
      for (const OwnCost& own : in_window(metric)) sums[own.context] += own.cost;
    } else {
      sums = without_children(contexts, of_whole_profiles(metric));
      for (const ContextIndex i : sums.ids()) sums[i] *= filter_.keeps(i);
    }
    for (size_t i = sums.size(); --i > 0;) sums[contexts[ContextIndex(i)].parent] += sums[ContextIndex(i)];
    return sums;
  });
}

ByContext Values::exclusive_by_context(const Metric& metric) const {
  return without_children(reader_.contexts(), by_context(metric));
}

database::SparseCosts Values::own_costs(const Metric& metric, ProfileId profile) const {
  if (!metric.is_known) return {};
  if (!metric.terms.empty()) {
    std::map<ContextIndex, double> sums;
    for (const auto [input, factor] : metric.terms) {
      for (const auto& [context, cost] : own_costs(*input, profile)) sums[context] += factor * cost;
    }
    return {sums.begin(), sums.end()};
  }

  const Contexts& contexts = reader_.contexts();
  const database::SparseCosts inclusive = reader_.inclusive(reader_.meta().metrics[metric.index], profile);
  database::SparseCosts own = inclusive;
  std::vector<size_t> above;
  for (size_t i = 0; i < own.size(); above.push_back(i++)) {
    while (!above.empty() && contexts[own[above.back()].first].end <= own[i].first) above.pop_back();
    if (!above.empty()) own[above.back()].second -= inclusive[i].second;
  }
  const auto shares =
      selection_.is_by_time() ? std::optional(filter_.time_shares(profile, metric)) : std::nullopt;
  for (size_t i = 0; i < own.size(); ++i) {
    auto& [context, cost] = own[i];
    const bool counts = cost > 1e-12 * inclusive[i].second && filter_.keeps(context);
    cost = !counts ? 0 : shares ? cost * (*shares)(context) : cost;
  }
  std::erase_if(own, [](const auto& entry) { return entry.second == 0; });
  return own;
}

const std::vector<Values::OwnCost>& Values::in_window(const Metric& metric) const {
  return windows_[metric.index].get([&] {
    std::vector<OwnCost> all;
    for (const ProfileId profile : job_.selected) {
      for (const auto& [context, cost] : own_costs(metric, profile)) all.push_back({context, profile, cost});
    }
    std::ranges::sort(all, {}, [](const OwnCost& own) { return std::pair(own.context, own.profile); });
    return all;
  });
}

// Costs in a window are at hand, and go to `visit`. Others are for `read` to fetch, by a context's id.
template <class Read, class Visit>
void Values::read_contexts(const Metric& metric, std::span<const ContextIndex> contexts, Read read,
                           const Visit& visit) const {
  const Contexts& all = reader_.contexts();
  for (const ContextIndex& context : contexts) {
    if (selection_.is_by_time()) {
      const std::vector<OwnCost>& costs = in_window(metric);
      auto own = std::ranges::lower_bound(costs, context, {}, &OwnCost::context);
      for (; own != costs.end() && own->context < all[context].end; ++own) visit(own->profile, own->cost);
      continue;
    }
    for (const ContextIndex top :
         filter_.keeps(context) ? std::span(&context, 1) : filter_.kept_under(context))
      read(all[top].id, reader_.meta().metrics[metric.index]);
  }
}

void Values::add_by_profile(const Metric& metric, std::span<const ContextIndex> contexts, double weight,
                            ByProfile& sums) const {
  for (const auto [input, factor] : metric.terms) add_by_profile(*input, contexts, weight * factor, sums);
  if (!metric.terms.empty()) return;
  const auto read = [&](uint32_t id, const auto& stored) {
    reader_.add_by_profile(id, stored, weight, sums);
  };
  read_contexts(metric, contexts, read,
                [&](ProfileId profile, double cost) { sums[profile] += weight * cost; });
}

void Values::for_each_profile(const Metric& metric, std::span<const ContextIndex> contexts,
                              const database::ProfileVisitor& visit) const {
  for (const Metric::Term& term : metric.terms)
    for_each_profile(*term.metric, contexts,
                     [&](ProfileId profile, double cost) { visit(profile, term.factor * cost); });
  if (!metric.terms.empty()) return;
  const auto read = [&](uint32_t id, const auto& stored) { reader_.for_each_profile(id, stored, visit); };
  read_contexts(metric, contexts, read, visit);
}

std::optional<SampleCounts> Values::samples(const Metric* metric) const {
  const database::Facts& facts = reader_.facts();
  if (!facts.has_sample_counts || selection_.cuts_profiles()) return std::nullopt;
  SampleCounts counts;
  const auto add = [&](size_t index, const auto& source) {
    if (metric ? !metric->is_sampled || metric->index != index : !metrics_[index].has_own_samples()) return;
    counts.all += source.samples;
    counts.partial += source.partial_samples;
  };
  if (job_.selected.size() == job_.profiles.size()) {
    for (size_t i = 0; i < facts.metrics.size(); ++i) add(i, facts.metrics[i]);
    return counts;
  }
  for_each<database::TotalRecord>([&](ProfileId, const auto& record) {
    facts.require(record.metric < facts.metrics.size(), record.kTable);
    add(record.metric, record);
  });
  return counts;
}

double Values::sample_weight(const Metric& metric) const {
  if (!metric.is_sampled) return 0;
  if (!metric.terms.empty()) {
    double most = 0;
    for (const auto [input, factor] : metric.terms)
      most = std::max(most, std::abs(factor) * sample_weight(*input));
    return most;
  }
  const database::MetricFacts& known = reader_.facts().metrics[metric.index];
  if (reader_.facts().has_sample_counts) {
    // A thread that has slowed down has samples that weigh more than the mean.
    const double of_window = metric.unit == Metric::Unit::kSeconds ? filter_.coarseness() : 0;
    return known.samples > 0
               ? std::max({known.value(known.amount) / known.samples, known.value(known.period), of_window})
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
