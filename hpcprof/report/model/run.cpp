#include "hpcprof/report/model/run.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <tuple>

#include "hpcprof/database/facts/table.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::report {
namespace {

std::vector<Metric> describe_metrics(const database::Reader& reader,
                                     const std::optional<database::RunFacts>& facts) {
  const auto& stored = reader.meta().metrics;
  if (facts && facts->metrics.size() != stored.size()) {
    throw Error("In " + reader.folder().string() + ", facts/run.json and meta.db are of different runs.",
                "Make the database again with prof-analyze.");
  }
  std::vector<Metric> metrics;
  for (size_t i = 0; i < stored.size(); ++i) {
    Metric& metric = metrics.emplace_back(Metric{.index = i, .name = stored[i].name});
    if (metric.name.ends_with("(sec)")) metric.unit = Metric::Unit::kSeconds;
    if (metric.name.ends_with("(B)")) metric.unit = Metric::Unit::kBytes;
    metric.has_cost = reader.total(stored[i]) > 0;
    if (!facts) continue;
    const database::MetricFacts& known = facts->metrics[i];
    if (known.unit == database::MetricFacts::Unit::kNanoseconds) metric.unit = Metric::Unit::kSeconds;
    if (known.unit == database::MetricFacts::Unit::kBytes) metric.unit = Metric::Unit::kBytes;
    metric.is_sampled = known.sampled;
    metric.is_multiplexed = known.multiplexed;
  }
  return metrics;
}

CallTree::Evidence evidence_of(const std::optional<database::RunFacts>& facts, const Job& job) {
  // Formatting is no slower than a megabyte a second. Less than this cannot have taken 5% of the time.
  constexpr double kLeastBytesPerSecond = 50e3;
  constexpr double kBytesOfStarting = 20e3;
  if (!facts) return {};
  double least = kBytesOfStarting * static_cast<double>(job.ranks.size());
  for (const Thread& thread : job.threads)
    least += thread.is_main ? kLeastBytesPerSecond * thread.ledger.running : 0;
  return {
      .may_write_text = !facts->bytes_transferred || static_cast<double>(*facts->bytes_transferred) >= least,
      .may_have_mpi =
          std::ranges::any_of(job.threads, [](const Thread& thread) { return thread.rank.has_value(); })};
}

std::vector<double> without(std::vector<double> costs, const std::vector<double>& part) {
  for (size_t i = 0; i < costs.size(); ++i)
    costs[i] = part[i] >= costs[i] * (1 - 1e-9) ? 0 : costs[i] - part[i];
  return costs;
}

}  // namespace

Run::Run(const std::filesystem::path& database, const Choice& choice)
    : reader_(database),
      facts_(database::read_run_facts(database)),
      job_(reader_, facts_, choice),
      tree_(reader_.meta(), evidence_of(facts_, job_)),
      metrics_(describe_metrics(reader_, facts_)),
      sums_(metrics_.size()) {}

const Metric* Run::find_metric(std::string_view name) const {
  const auto found = std::find_if(metrics_.begin(), metrics_.end(),
                                  [&](const Metric& metric) { return boost::iequals(metric.name, name); });
  return found == metrics_.end() ? nullptr : &*found;
}

const Metric& Run::choose_metric(std::string_view name) const {
  const std::string where = reader_.folder().string();
  if (metrics_.empty()) throw Error(where + " has no metric.", "Measure the program again.");
  if (name.empty()) {
    const auto merit = [&](const Metric& metric) {
      const bool is_foreign_time =
          !facts_ && metric.unit == Metric::Unit::kSeconds;  // HPCToolkit's order is arbitrary.
      return std::tuple(metric.has_cost, metric.is_sampled, is_foreign_time);
    };
    return *std::max_element(metrics_.begin(), metrics_.end(),
                             [&](const Metric& a, const Metric& b) { return merit(a) < merit(b); });
  }
  if (const Metric* whole = find_metric(name)) return *whole;
  std::vector<std::string> all;
  std::vector<std::string> matching;
  for (const Metric& metric : metrics_) {
    all.emplace_back(metric.name);
    if (boost::istarts_with(metric.name, name)) matching.emplace_back(metric.name);
  }
  if (matching.size() == 1) return *find_metric(matching[0]);
  throw Error(where + " has " + (matching.empty() ? "no" : "more than one") + " metric that starts with `" +
                  std::string(name) + "`.",
              "Choose among: " + boost::join(matching.empty() ? all : matching, ", ") + ".");
}

const std::vector<double>& Run::inclusive_by_context(const Metric& metric) const {
  Sums& sums = sums_[metric.index];
  const std::lock_guard lock(sums.reading);
  if (sums.by_context.empty()) {
    const auto& stored = reader_.meta().metrics[metric.index];
    // The database has the sum of all profiles, and helpers have few contexts however many they are.
    sums.by_context = job_.has_all_ranks()
                          ? without(reader_.inclusive(stored), reader_.inclusive(stored, job_.others))
                          : reader_.inclusive(stored, job_.profiles);
  }
  return sums.by_context;
}

const Costs& Run::costs(const Metric& metric) const {
  const std::vector<double>& by_context = inclusive_by_context(metric);
  Sums& sums = sums_[metric.index];
  const std::lock_guard lock(sums.reading);
  if (!sums.by_node) sums.by_node = tree_.costs(by_context);
  return *sums.by_node;
}

void Run::add_nodes(const Metric& metric, std::span<const NodeId> nodes, double weight,
                    ByProfile& values) const {
  for (const NodeId node : nodes) {
    for (const ContextIndex context : tree_.contexts_of(node)) {
      reader_.add_across_profiles(context, reader_.meta().metrics[metric.index], weight, values);
    }
  }
}

ByProfile Run::by_profile(const Metric& metric, std::span<const NodeId> nodes) const {
  ByProfile values(job_.threads.size());
  add_nodes(metric, nodes, 1, values);
  return values;
}

ByProfile Run::by_profile(const Metric& metric, NodeId node, std::span<const NodeId> left_out) const {
  ByProfile values = by_profile(metric, std::span(&node, 1));
  left_out = tree_.within(node, left_out);
  if (left_out.empty()) return values;
  add_nodes(metric, left_out, -1, values);
  for (double& value : values) {
    if (value < 1e-10) value = 0;  // Less than a nanosecond is rounding.
  }
  return values;
}

std::optional<SampleCounts> Run::samples(const Metric* metric) const {
  if (!facts_) return std::nullopt;
  SampleCounts counts;
  const auto add = [&](size_t index, const auto& source) {
    if (!metrics_[index].is_sampled || (metric && metric->index != index)) return;
    counts.all += source.samples;
    counts.partial += source.partial_samples;
  };
  if (job_.others.empty()) {
    for (size_t i = 0; i < metrics_.size(); ++i) add(i, facts_->metrics[i]);
    return counts;
  }
  const database::Table<database::TotalRecord> totals(reader_.folder());
  for (const size_t profile : job_.profiles) {
    for (const database::TotalRecord& total : totals.row(profile)) {
      require_sound(total.metric < metrics_.size(), reader_, total.kTable);
      add(total.metric, total);
    }
  }
  return counts;
}

double Run::sample_weight(const Metric& metric) const {
  if (!metric.is_sampled) return 0;
  if (facts_) {
    const database::MetricFacts& known = facts_->metrics[metric.index];
    // A thread that has slowed down has samples that weigh more than the mean.
    return known.samples > 0 ? std::max(known.value(known.amount) / known.samples, known.value(known.period))
                             : 0;
  }
  // No context can cost less than one sample, so the cheapest bounds the weight.
  double least = 0;
  for (const double cost : exclusive_by_context(reader_.meta(), inclusive_by_context(metric))) {
    if (cost > 0 && (least == 0 || cost < least)) least = cost;
  }
  return least;
}

}  // namespace plumbline::report
