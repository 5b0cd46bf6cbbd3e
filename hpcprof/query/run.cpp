#include "hpcprof/query/run.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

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

}  // namespace

Run::Run(const std::filesystem::path& database, const Selection& selection)
    : reader_(database),
      job_(facts(), reader_.profiles(), selection),
      values_(reader_, job_),
      costs_(metrics().size()) {}

const CallTree& Run::tree() const {
  return tree_.get([&] { return CallTree(contexts(), may_write_text(facts().bytes_transferred, job_)); });
}

const Metric& Run::choose_metric(std::string_view name) const {
  const std::string where = facts().folder;
  if (metrics().empty()) throw Error(where + " has no metric.", "Measure the program again.");
  if (name.empty()) {
    return *std::ranges::max_element(metrics(), {}, [&](const Metric& metric) {
      return std::tuple(metric.has_cost, metric.is_sampled,
                        reader_.meta().metrics[metric.index].is_preferred);
    });
  }
  std::vector<std::string> all;
  std::vector<std::string> matching;
  std::vector<const Metric*> measured;  // They come before those that are derived.
  const Metric* match = nullptr;
  for (const Metric& metric : metrics()) {
    if (boost::iequals(metric.name, name)) return metric;
    all.emplace_back(metric.name);
    if (!boost::istarts_with(metric.name, name)) continue;
    matching.emplace_back(metric.name);
    match = &metric;
    if (!is_derived(metric.role)) measured.push_back(&metric);
  }
  if (matching.size() == 1) return *match;
  if (measured.size() == 1) return *measured.front();
  throw Error(where + " has " + (match ? "more than one" : "no") + " metric that starts with `" +
                  std::string(name) + "`.",
              "Choose among: " + boost::join(match ? matching : all, ", ") + ".");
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
