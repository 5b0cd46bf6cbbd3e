#include "hpcprof/query/run.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "hpcprof/query/function_pattern.hpp"
#include "hpcprof/query/regions.hpp"

namespace plumbline::report {
namespace {

// Formatting text is no slower than a megabyte a second. So it cannot have taken 5% of the time of a run that
// read and wrote less than this.
bool may_write_text(std::optional<uint64_t> bytes_transferred, const Job& job) {
  constexpr double kBytesPerSecond = 50e3;
  constexpr double kBytesOfStarting = 20e3;
  double least = 0;  // Of the whole run, as the bytes are.
  for (const Profile& profile : job.profiles) {
    if (!profile.is_main) continue;
    least += (profile.is_in_helper ? 0 : kBytesOfStarting) + kBytesPerSecond * profile.ledger.running;
  }
  return !bytes_transferred || static_cast<double>(*bytes_transferred) >= least;
}

const Metric& find_by_name(const std::vector<Metric>& metrics, std::string_view name,
                           const std::string& where) {
  std::vector<std::string> all;
  std::vector<std::string> matching;
  std::vector<const Metric*> measured;  // They come before those that are derived.
  const Metric* match = nullptr;
  for (const Metric& metric : metrics) {
    if (boost::iequals(metric.name, name)) return metric;
    all.emplace_back(metric.name);
    if (!boost::istarts_with(metric.name, name)) continue;
    matching.emplace_back(metric.name);
    match = &metric;
    if (!is_derived(metric.role) && metric.role != MetricRole::kBytesAtPeak && metric.terms.empty())
      measured.push_back(&metric);
  }
  if (matching.size() == 1) return *match;
  if (measured.size() == 1) return *measured.front();
  throw Error(where + " has " + (match ? "more than one" : "no") + " metric that starts with `" +
                  std::string(name) + "`.",
              "Choose among: " + boost::join(match ? matching : all, ", ") + ".");
}

}  // namespace

Run::Run(const std::filesystem::path& database, Selection selection)
    : selection_(std::move(selection)),
      reader_(database),
      job_(facts(), reader_.profiles(), selection_),
      values_(reader_, job_, selection_),
      costs_(metrics().size() + selection_.definitions.size()) {
  definitions_.reserve(selection_.definitions.size());  // Metrics point at their names.
  for (const std::string& definition : selection_.definitions) define(definition);
  if (selection_.cuts_profiles()) cut_job();
}

void Run::define(std::string_view definition) {
  Formula formula(definition, [&](std::string_view name) { return choose_formula(name); });
  const auto is_taken = [&](std::string_view name) { return boost::iequals(name, formula.name()); };
  if (std::ranges::any_of(metrics(), is_taken, &Metric::name) ||
      std::ranges::any_of(metrics(), is_taken, &Metric::label) ||
      std::ranges::any_of(definitions_, is_taken, &Formula::name)) {
    throw Error("There is a metric `" + formula.name() + "` already.", "Give --define another name.",
                Error::Kind::kBadUsage);
  }
  const Formula& kept = definitions_.emplace_back(std::move(formula));
  if (std::vector<Metric::Term> terms = kept.as_sum(); !terms.empty()) {
    values_.define({.name = kept.name(),
                    .label = kept.name(),
                    .unit = kept.unit(),
                    .is_sampled = false,
                    .terms = std::move(terms)});
  }
}

void Run::cut_job() {
  IdVector<ProfileId, Job::KeptTime> kept(job_.profiles.size());
  for (const Metric& clock : metrics()) {
    if ((clock.role != MetricRole::kCpuTime && clock.role != MetricRole::kWallTime) || !clock.has_cost)
      continue;
    ByProfile part(kept.size()), whole(kept.size());
    values_.add_by_profile(clock, std::span(&database::kRootContext, 1), 1, part);
    reader_.add_by_profile(0, reader_.meta().metrics[clock.index], 1, whole);
    for (const ProfileId id : job_.selected) {
      if (clock.role == MetricRole::kWallTime) {
        kept[id].wall = part[id];
      } else {
        kept[id].cpu = part[id];
        kept[id].share_of_cpu = whole[id] > 0 ? part[id] / whole[id] : 0;
      }
    }
  }
  // These are exact.
  if (!selection_.is_by_path()) {
    for (const ProfileId id : job_.selected)
      kept[id].wall = values_.filter().seconds_alive(job_.profiles[id]);
  } else if (selection_.focus.empty() && !selection_.is_by_time()) {
    const ByProfile walls = seconds_in_region(*this, values_.filter().region());
    for (const ProfileId id : job_.selected) {
      if (walls[id] > 0) kept[id].wall = walls[id];
    }
  }
  job_.cut_to(kept);
}

const CallTree& Run::tree() const {
  return tree_.get([&] {
    const auto hidden = selection_.hide.empty()
                            ? IdVector<ContextIndex, bool>()
                            : FunctionPattern("--hide", selection_.hide).find_calls(contexts());
    return CallTree(contexts(), may_write_text(facts().bytes_transferred, job_), hidden);
  });
}

const Metric& Run::choose_metric(std::string_view name) const {
  const std::string where = facts().folder;
  if (metrics().empty()) throw Error(where + " has no metric.", "Measure the program again.");
  if (name.empty()) {
    const auto& stored = reader_.meta().metrics;
    return *std::ranges::max_element(
        std::span(metrics()).first(stored.size()), {}, [&](const Metric& metric) {
          return std::tuple(metric.has_cost, metric.is_sampled, stored[metric.index].is_preferred);
        });
  }
  for (const Formula& formula : definitions_) {
    if (!boost::iequals(formula.name(), name) || is_metric(formula)) continue;
    throw Error("`" + formula.name() + "` cannot be added up over call paths, which this needs.",
                "Show it in top-down, bottom-up, flat, loops or table, or define a sum of metrics that is "
                "never negative.",
                Error::Kind::kBadUsage);
  }
  const Metric& metric = find_by_name(metrics(), name, where);
  if (metric.is_known) return metric;
  throw Error(where + " does not tell when `" + std::string(metric.name) +
                  "` arose, so it is unknown in a window of time.",
              "Select with --region or --focus. Windows have the sampled metrics and, with -t, MPI's time "
              "and calls.");
}

bool Run::is_metric(const Formula& formula) const {
  return std::ranges::count(metrics(), formula.name(), &Metric::name) > 0;
}

Formula Run::choose_formula(std::string_view name) const {
  const auto found = std::ranges::find_if(
      definitions_, [&](const Formula& formula) { return boost::iequals(formula.name(), name); });
  return found != definitions_.end() ? *found : Formula(choose_metric(name));
}

const Costs& Run::costs(const Metric& metric) const {
  return costs_[metric.index].get([&] { return tree().costs(values_.by_context(metric)); });
}

std::vector<database::CoreRecord> Run::cores(ProfileId id) const {
  return cores_.get([&] { return database::Rows<database::CoreRecord>(facts()); })[id];
}

ByProfile Run::by_profile(const Metric& metric, std::span<const NodeId> nodes) const {
  ByProfile sums(job_.profiles.size());
  values_.add_by_profile(metric, tree().contexts_of(nodes), 1, sums);
  return sums;
}

ByProfile Run::by_profile(const Metric& metric, NodeId node, std::span<const NodeId> left_out) const {
  ByProfile sums = by_profile(metric, std::span(&node, 1));
  left_out = tree().within(node, left_out);
  if (left_out.empty()) return sums;
  values_.add_by_profile(metric, tree().contexts_of(left_out), -1, sums);
  for (double& sum : sums) {
    if (sum < 1e-10) sum = 0;  // Less than a nanosecond is rounding.
  }
  return sums;
}

}  // namespace plumbline::report
