#include "hpcprof/query/regions.hpp"

#include <map>

#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {
namespace {

// By profile. They are sparse, since ranks may name regions of their own.
using Amounts = std::vector<std::pair<ProfileId, double>>;

struct RegionTally {
  void add(const RegionTally& other) {
    std::ranges::copy(other.costs, std::back_inserter(costs));
    std::ranges::copy(other.seconds, std::back_inserter(seconds));
    std::ranges::copy(other.nodes, std::back_inserter(nodes));
    visits += other.visits;
  }

  Amounts costs;  // Inclusive.
  Amounts seconds;
  std::vector<NodeId> nodes;
  uint64_t visits = 0;
  double exclusive = 0;
};

double sum_of(const Amounts& amounts) {
  double sum = 0;
  for (const auto& [profile, amount] : amounts) sum += amount;
  return sum;
}

class RegionTallies {
 public:
  RegionTallies(const Run& run, const Metric& metric) : run_(run), tallies_(run.facts().regions.size()) {
    add_nodes(metric);
    add_totals(metric);
    const std::vector<database::RegionFacts>& regions = run.facts().regions;
    for (size_t i = 0; i < regions.size(); ++i) {
      tallies_[i].exclusive = sum_of(tallies_[i].costs);
      if (regions[i].parent) tallies_[*regions[i].parent].exclusive -= tallies_[i].exclusive;
    }
    if (run.selection().is_by_time() || !run.selection().focus.empty()) return;
    run.values().for_each<database::VisitRecord>([&](ProfileId profile, const auto& record) {
      run.facts().require(record.region < regions.size(), record.kTable);
      if (!is_selected(record.region)) return;
      has_visits_ = true;
      tallies_[record.region].visits += record.count;
      tallies_[record.region].seconds.emplace_back(profile, record.duration / 1e9);
    });
  }

  const RegionTally& operator[](size_t region) const { return tallies_[region]; }

  RegionCost describe(RegionTally tally, std::string_view name, uint32_t depth) const {
    const Job& job = run_.job();
    const auto dense = [&](const Amounts& amounts) {
      ByProfile values(job.profiles.size());
      for (const auto& [profile, amount] : amounts) values[profile] += amount;
      return values;
    };
    std::ranges::sort(tally.nodes);
    const double inclusive = sum_of(tally.costs);
    RegionCost cost{name,
                    depth,
                    inclusive,
                    tally.exclusive > 1e-9 * inclusive ? tally.exclusive : 0,
                    Statistics::of(job.sum_by_rank(dense(tally.costs))),
                    tally.nodes};
    if (has_visits_ && !tally.seconds.empty()) {
      cost.visits = tally.visits;
      cost.wall = job.wall_over_ranks(dense(tally.seconds));
    }
    cost.mpi_share = mpi_share(tally);
    return cost;
  }

 private:
  bool is_selected(std::optional<uint32_t> region) const {
    const std::string& chosen = run_.values().filter().region();
    while (region && run_.facts().regions[*region].name != chosen)
      region = run_.facts().regions[*region].parent;
    return chosen.empty() || region;
  }

  void add_nodes(const Metric& metric) {
    const std::vector<database::RegionFacts>& regions = run_.facts().regions;
    std::map<std::pair<std::optional<uint32_t>, std::string_view>, uint32_t> by_place;
    for (uint32_t i = 0; i < regions.size(); ++i) by_place[{regions[i].parent, regions[i].name}] = i;
    const CallTree& tree = run_.tree();
    std::map<NodeId, std::optional<uint32_t>> region_of;
    for (const NodeId node : tree.ids()) {
      if (!tree.construct(node).is_region()) continue;
      const auto found = by_place.find({region_of[tree[node].parent], tree.construct(node).name});
      run_.facts().require(found != by_place.end(), database::RoleRecord::kTable);
      region_of[node] = found->second;
      tallies_[found->second].nodes.push_back(node);
    }
    for (RegionTally& tally : tallies_) {
      const ByProfile costs = run_.by_profile(metric, tally.nodes);
      for (const ProfileId profile : run_.job().selected) {
        if (costs[profile] > 0) tally.costs.emplace_back(profile, costs[profile]);
      }
    }
  }

  // For a database whose regions are no contexts.
  void add_totals(const Metric& metric) {
    const database::Facts& facts = run_.facts();
    if (!database::Rows<database::RegionRecord>(facts).is_empty() &&
        (run_.selection().cuts_profiles() || !metric.terms.empty())) {
      throw Error(facts.folder.string() + " has only the totals of its regions.",
                  "Make the database again with prof-analyze.");
    }
    run_.values().for_each<database::RegionRecord>([&](ProfileId profile, const auto& record) {
      facts.require(record.region < tallies_.size(), record.kTable);
      if (record.metric != metric.index) return;
      for (std::optional region = record.region; region; region = facts.regions[*region].parent)
        tallies_[*region].costs.emplace_back(profile, facts.metrics[metric.index].value(record.amount));
    });
  }

  // Of the time of the threads that are in the region. Exact times are set against each other, and so are
  // samples.
  std::optional<double> mpi_share(const RegionTally& tally) const {
    const Metric* clock = clock_for(run_, Activity::kMpi);
    const bool is_exact = clock && !clock->is_sampled && !tally.seconds.empty();
    if (!is_exact) clock = clock_for(run_, Activity::kWork);
    if (!clock || tally.nodes.empty()) return std::nullopt;
    const ByNode<double>& costs = run_.costs(*clock).inclusive;
    double in_mpi = 0, all = is_exact ? sum_of(tally.seconds) : 0;
    for (const NodeId node : tally.nodes) {
      if (!is_exact) all += costs[node];
      for (const NodeId call : run_.tree().within(node, mpi_calls_)) in_mpi += costs[call];
    }
    return all > 0 ? std::optional(std::min(in_mpi / all, 1.0)) : std::nullopt;
  }

  const Run& run_;
  const std::vector<NodeId> mpi_calls_ = run_.tree().calls_of(Activity::kMpi);
  std::vector<RegionTally> tallies_;
  bool has_visits_ = false;
};

}  // namespace

RegionCosts region_costs(const Run& run, const Metric& metric) {
  const std::vector<database::RegionFacts>& regions = run.facts().regions;
  if (regions.empty()) return {};
  const RegionTallies tallies(run, metric);

  const size_t outside = regions.size();
  std::vector<std::vector<size_t>> children(regions.size() + 1);
  std::vector<double> sums(regions.size());
  for (size_t i = regions.size(); i-- > 0;) {
    sums[i] = sum_of(tallies[i].costs);
    const bool is_selected =
        !run.selection().cuts_profiles() || sums[i] > 0 || tallies[i].visits > 0 || !children[i].empty();
    if (is_selected) children[regions[i].parent.value_or(outside)].push_back(i);
  }
  for (std::vector<size_t>& list : children)
    std::ranges::stable_sort(list, {}, [&](size_t i) { return sums[i]; });

  RegionCosts costs;
  std::map<std::string_view, RegionTally> by_name;
  std::vector<std::string_view> open_names;
  std::vector<std::pair<size_t, uint32_t>> pending;
  for (const size_t top : children[outside]) pending.emplace_back(top, 0);
  while (!pending.empty()) {
    const auto [region, depth] = pending.back();
    pending.pop_back();
    const std::string_view name = regions[region].name;
    costs.nested.push_back(tallies.describe(tallies[region], name, depth));
    open_names.resize(depth);
    by_name[name].add(std::ranges::count(open_names, name) == 0
                          ? tallies[region]
                          : RegionTally{.visits = tallies[region].visits});
    by_name[name].exclusive += tallies[region].exclusive;
    open_names.push_back(name);
    for (const size_t child : children[region]) pending.emplace_back(child, depth + 1);
  }
  for (auto& [name, tally] : by_name) costs.by_name.push_back(tallies.describe(std::move(tally), name, 0));
  std::ranges::stable_sort(costs.by_name, std::greater(), &RegionCost::inclusive);
  return costs;
}

ByProfile seconds_in_region(const Run& run, std::string_view name) {
  const std::vector<database::RegionFacts>& regions = run.facts().regions;
  std::vector<bool> is_within(regions.size()), is_outermost(regions.size());
  for (size_t i = 0; i < regions.size(); ++i) {
    const bool is_nested = regions[i].parent && is_within[*regions[i].parent];
    is_outermost[i] = !is_nested && regions[i].name == name;
    is_within[i] = is_nested || is_outermost[i];
  }
  ByProfile seconds(run.job().profiles.size());
  run.values().for_each<database::VisitRecord>([&](ProfileId profile, const auto& record) {
    run.facts().require(record.region < regions.size(), record.kTable);
    if (is_outermost[record.region]) seconds[profile] += record.duration / 1e9;
  });
  return seconds;
}

}  // namespace plumbline::report
