// Imbalance between the threads of a group.
#include <algorithm>
#include <map>

#include "hpcprof/findings/balance.hpp"
#include "hpcprof/findings/search.hpp"

namespace plumbline::report {
namespace {

// Where threads come and go at random, the first lane gets the most of them, and lanes mean nothing.
bool has_steady_lanes(const ThreadGroup& group) {
  const auto [fewest, most] = std::ranges::minmax_element(group.lanes, {}, &ProfileIds::size);
  return fewest->size() >= 0.8 * most->size();
}

// A part of the tree that groups enter together and leave together.
struct Section {
  const std::vector<ThreadGroup>* groups;
  bool is_openmp;
  std::vector<Balance> balances;  // One for each group.
};

class ThreadImbalance {
 public:
  explicit ThreadImbalance(const Search& search) : search_(search), above_(search.tree.size()) {
    for (const NodeId region : search.parallel_bodies) add_section(region, {&search.openmp_groups, true});
    for (const Pool& pool : search.pools) add_section(pool.start, {&pool.groups, false});
    above_ = search.tree.accumulate(std::move(above_));
  }

  // Above the sections, their imbalances add up, since each ends with the group waiting.
  double stake(NodeId node) const {
    const Section* section = section_of(node);
    return section ? mean_saving(node, *section) : above_[node];
  }

  // What was seen, and the advice.
  std::pair<std::string, std::string> describe(const Cause& cause) const {
    const std::string name = search_.name_of(cause.node);
    const Section* section = section_of(cause.node);
    const std::string advice =
        !section || section->is_openmp
            ? "The others wait for it: divide the work evenly, or try schedule(dynamic)."
            : "Divide the work evenly, or hand it out in small pieces.";
    if (!section)
      return {"In the parallel regions of " + name + ", one thread has more work than the rest.", advice};
    const ByProfile work = search_.work(cause.node);
    const auto statistics = [&](const ThreadGroup& group) {
      return Statistics::of(sum_by_lane(group.lanes, work));
    };
    const ThreadGroup& worst = *std::ranges::max_element(
        *section->groups, {}, [&](auto& group) { return statistics(group).excess(); });
    const Statistics spread = statistics(worst);
    const std::string who = capitalised(search_.run.profile_name(worst.lanes[spread.max_holder].front()));
    return describe_excess(who, spread, name, "thread", advice);
  }

 private:
  void add_section(NodeId top, Section section) {
    if (search_.costs.inclusive[top] < search_.least_seconds / 10) return;
    const ByProfile work = search_.work(top);
    const ByProfile waiting =
        search_.run.by_profile(search_.clock, search_.tree.within(top, search_.not_work));
    for (const ThreadGroup& group : *section.groups) {
      section.balances.emplace_back(sum_by_lane(group.lanes, work),
                                    Statistics::of(sum_by_lane(group.lanes, waiting)).min,
                                    search_.sample_seconds);
    }
    above_[top] = mean_saving(top, section);
    sections_.emplace(top, std::move(section));
  }

  const Section* section_of(NodeId node) const {
    const auto after = sections_.upper_bound(node);
    if (after == sections_.begin()) return nullptr;
    const auto& [top, section] = *std::prev(after);
    return node < search_.tree[top].end ? &section : nullptr;
  }

  double mean_saving(NodeId node, const Section& section) const {
    const ByProfile work = search_.work(node);
    double sum = 0;
    for (size_t i = 0; i < section.balances.size(); ++i) {
      const ThreadGroup& group = (*section.groups)[i];
      if (has_steady_lanes(group)) sum += section.balances[i].saving(sum_by_lane(group.lanes, work));
    }
    return sum / section.balances.size();
  }

  const Search& search_;
  std::map<NodeId, Section> sections_;
  ByNode<double> above_;
};

}  // namespace

void find_thread_imbalance(Search& search) {
  if (search.parallel_bodies.empty() && search.pools.empty()) return;
  const ThreadImbalance imbalance(search);
  for (const Cause& cause : search.blame([&](NodeId node) { return imbalance.stake(node); })) {
    const auto [observation, advice] = imbalance.describe(cause);
    search.add(Finding::Kind::kImbalance, cause, observation, advice);
  }
}

}  // namespace plumbline::report
