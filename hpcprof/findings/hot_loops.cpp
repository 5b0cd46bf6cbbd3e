// The loops that most of the work is in.
#include <algorithm>

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "hpcprof/query/vectors.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// What is known of the loop's arithmetic, to follow "It takes 80% of the time", and what to try.
std::pair<std::string, std::string> judge_vectors(const std::optional<VectorMix>& mix) {
  if (!mix) return {".", "Make it do less, or check in the compiler's report that it is vectorised."};
  if (!mix->has_arithmetic()) {
    return {" and has no floating point to be vectorised.",
            "Look at its memory accesses, its branches and what it calls."};
  }
  if (mix->is_vectorised()) {
    return {" and is vectorised (" + mix->text() + ").",
            mix->commonest_width() == "128-bit"
                ? "Try wider vectors (-march=native), then its memory traffic."
                : "Look at its memory traffic next."};
  }
  return {mix->packed() < 0.05 ? " and is not vectorised."
                               : " and is only partly vectorised (" + mix->text() + ").",
          "See that it walks through memory in order. Then build with -O3, and ask why with "
          "-fopt-info-vec-missed or -Rpass-analysis."};
}

}  // namespace

void find_hot_loops(Search& search) {
  constexpr size_t kMost = 3;
  const CallTree& tree = search.tree;
  const ConstructCosts costs = costs_by_construct(tree, search.costs);
  const VectorMixes mixes = vector_mixes(search.run, search.clock);
  const std::vector<NodeId> outermost = outermost_instances(tree);
  const ByConstruct<NodeId> costliest = costliest_instances(tree, search.costs);
  const double total = search.costs.total() - cost_of(search.run, search.clock, Activity::kBackground);
  size_t found = 0;
  for (const ConstructId loop : ranked_constructs(tree, costs, Construct::Kind::kLoop, costs.exclusive)) {
    const double own = costs.exclusive[loop];
    if (found == kMost || own < kLeastShare * total || own < 5 * search.sample_seconds) break;
    if (own < costs.inclusive[loop] / 2) continue;  // The loops inside it are the ones to look at.
    const NodeId node = costliest[loop];
    if (!tree[node].is_programs) continue;
    std::vector<NodeId> instances;
    std::ranges::copy_if(outermost, std::back_inserter(instances),
                         [&](NodeId instance) { return tree[instance].construct == loop; });
    const ByProfile seconds = search.run.by_profile(search.clock, instances);
    const auto [verdict, advice] = judge_vectors(mixes[loop]);
    std::string observation =
        "A loop in " + (tree[node].is_users ? brief_name(tree.function(node).name) : search.name_of(node)) +
        " takes ";
    observation += percent_text(costs.inclusive[loop] / total) + " of the time" + verdict;
    const Cause cause{node, search.job.wall_over_ranks(seconds).mean};
    search.add(Finding::Kind::kHotLoop, cause, observation, advice).path.push_back(tree.construct(loop).name);
    ++found;
  }
}

}  // namespace plumbline::report
