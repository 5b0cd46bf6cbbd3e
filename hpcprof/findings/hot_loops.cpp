// The loops that most of the work is in, and the functions whose many small loops add up to as much.
#include "hpcprof/findings/loop_advice.hpp"
#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

constexpr size_t kMost = 3;  // Of each sort.

class HotLoops {
 public:
  explicit HotLoops(Search& search)
      : search_(search),
        tree_(search.tree),
        costs_(costs_by_construct(tree_, search.user_costs)),
        mixes_(vector_mixes(search.run, search.clock)),
        outermost_(outermost_instances(tree_)),
        costliest_(costliest_instances(tree_, search.user_costs)),
        total_(search.costs.total() - cost_of(search.run, search.clock, Activity::kBackground)),
        reported_(tree_.constructs().size()) {}

  void find_loops() {
    size_t found = 0;
    for (const ConstructId loop :
         ranked_constructs(tree_, costs_, Construct::Kind::kLoop, costs_.exclusive)) {
      const double own = costs_.exclusive[loop];
      if (found == kMost || own < kLeastShare * total_ || own < 5 * search_.sample_seconds) break;
      if (own < costs_.inclusive[loop] / 2) continue;  // The loops inside it are the ones to look at.
      // A script's own line says more than a loop in the library that it calls.
      if (const Node& node = tree_[costliest_[loop]];
          !node.is_programs || (node.is_scripted && !node.is_users))
        continue;
      add_loop(costliest_[loop]);
      ++found;
    }
  }

  void find_functions() {
    size_t found = 0;
    for (const auto& [function, loops] : loops_by_function()) {
      if (found == kMost || loops.seconds < 2 * kLeastShare * total_ ||
          loops.seconds < 10 * search_.sample_seconds)
        break;
      if (loops.count < 3 || loops.reported >= loops.seconds / 2) continue;
      const NodeId node = costliest_[function];
      const std::string vectors = loops.vectorised > 0.95 * loops.seconds ? "All are vectorised."
                                  : loops.vectorised < 0.05 * loops.seconds
                                      ? "None is vectorised."
                                      : "Those that are vectorised have " +
                                            percent_text(loops.vectorised / loops.seconds) + " of that.";
      search_
          .add(Finding::Kind::kHotLoop, {node, wall_seconds(function, loops.seconds)},
               "In " + brief_name(tree_.construct(function).name) + ", " + counted(loops.count, "loop") +
                   " take " + percent_text(loops.seconds / total_) + " of the time together. " +
                   (search_.run.facts().has_structure ? vectors : ""),
               "")
          .standing = Finding::Standing::kLead;
      ++found;
    }
  }

 private:
  struct Loops {
    size_t count = 0;
    double seconds = 0;
    double vectorised = 0;
    double reported = 0;
  };

  // The loops of an OpenMP body count for the function that has the region. The costliest function comes
  // first.
  std::vector<std::pair<ConstructId, Loops>> loops_by_function() const {
    std::map<ConstructId, Loops> by_function;
    for (const ConstructId loop :
         ranked_constructs(tree_, costs_, Construct::Kind::kLoop, costs_.exclusive)) {
      const double own = costs_.exclusive[loop];
      NodeId function = tree_[costliest_[loop]].function;
      if (own < costs_.inclusive[loop] / 2 || !tree_[function].is_programs ||
          (tree_[function].is_scripted && !tree_[function].is_users))
        continue;
      while (function != kRoot &&
             (!tree_[function].is_users || tree_.construct(function).role == ContextRole::kOpenMpBody))
        function = tree_.parent(function).function;
      if (function == kRoot) continue;
      Loops& loops = by_function[tree_[function].construct];
      ++loops.count;
      loops.seconds += own;
      loops.vectorised += mixes_[loop] && mixes_[loop]->is_vectorised() ? own : 0;
      loops.reported += reported_[loop] ? own : 0;
    }
    std::vector<std::pair<ConstructId, Loops>> ranked(by_function.begin(), by_function.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.second.seconds; });
    return ranked;
  }

  // For a part of a construct's cost.
  double wall_seconds(ConstructId construct, double part) const {
    std::vector<NodeId> instances;
    std::ranges::copy_if(outermost_, std::back_inserter(instances),
                         [&](NodeId node) { return tree_[node].construct == construct; });
    double whole = 0;
    for (const NodeId node : instances) whole += search_.costs.inclusive[node];
    return search_.job.wall_over_ranks(search_.run.by_profile(search_.clock, instances)).mean * part / whole;
  }

  // The node within a loop that has most of its time, of those that something holds of. The root if none has
  // a third.
  template <class Predicate>
  NodeId costliest_within(NodeId loop, Predicate holds) const {
    const ByNode<double>& costs = search_.user_costs.inclusive;
    NodeId best = kRoot;
    for (const NodeId node : IdRange<NodeId>{after(loop), tree_[loop].end}) {
      if (holds(node) && costs[node] > (best == kRoot ? costs[loop] / 3 : costs[best])) best = node;
    }
    return best;
  }

  void add_loop(NodeId node) {
    const ConstructId loop = tree_[node].construct;
    reported_[loop] = true;
    LoopEvidence evidence{mixes_[loop], search_.builds.instructions(node, search_.clock),
                          search_.builds.of(node)};
    const auto is_call = [&](NodeId each) {
      return tree_.construct(each).is_function() && !tree_[each].inlined;
    };
    if (const NodeId callee = costliest_within(node, is_call); callee != kRoot) {
      evidence.callee = brief_name(tree_.construct(callee).name);
      evidence.callee_share = search_.user_costs.inclusive[callee] / search_.user_costs.inclusive[node];
    }
    const auto [verdict, advice] = judge_loop(evidence);
    const ConstructId kernel = tree_.construct(loop).kernel;
    const std::string where = kernel != ConstructId{} ? "the kernel `" + tree_.construct(kernel).name + "`"
                              : tree_[node].is_users  ? brief_name(tree_.function(node).name)
                                                      : search_.name_of(node);
    Finding& finding =
        search_.add(Finding::Kind::kHotLoop, {node, wall_seconds(loop, costs_.inclusive[loop])},
                    "A loop in " + where + " takes " + percent_text(costs_.inclusive[loop] / total_) +
                        " of the time" + verdict,
                    advice);
    finding.path.push_back(tree_.construct(loop).name);
    finding.standing = Finding::Standing::kLead;
    if (tree_[node].is_users) return;

    // A library's loop runs the user's function, as a lambda is, or else the user has called it.
    const NodeId body = costliest_within(node, [&](NodeId each) { return tree_[each].is_users; });
    const Place line = body != kRoot ? tree_.construct(body).place : search_.users_line(node, search_.clock);
    if (line.line != 0) finding.place = line;
  }

  Search& search_;
  const CallTree& tree_;
  const ConstructCosts costs_;
  const VectorMixes mixes_;
  const std::vector<NodeId> outermost_;
  const ByConstruct<NodeId> costliest_;
  const double total_;
  ByConstruct<bool> reported_;
};

}  // namespace

void find_hot_loops(Search& search) {
  HotLoops loops(search);
  loops.find_loops();
  loops.find_functions();
}

}  // namespace plumbline::report
