#include "hpcprof/diff/path_match.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>
#include <map>

namespace plumbline::report {
namespace {

// The nodes of each side that are one call path.
struct Calls {
  std::array<std::vector<NodeId>, 2> nodes;
  std::array<std::vector<NodeId>, 2> adopted;  // Callees that a tail call has put one level higher.
};

// What a call path consists of.
struct Parts {
  std::array<double, 2> exclusive{};
  std::array<std::vector<NodeId>, 2> nodes;  // Whose costs those are.
  std::map<FunctionKey, Calls> callees;
};

class PathMatcher {
 public:
  PathMatcher(const Sides& sides, bool whole_calls)
      : sides_(sides), functions_(match_functions(sides)), whole_calls_(whole_calls) {
    for (const size_t side : {0, 1}) known_[side].insert(functions_[side].begin(), functions_[side].end());
  }

  std::vector<Change> match(double growth) const {
    std::vector<Change> changes(1);
    std::deque<Calls> waiting{{.nodes = {{{kRoot}, {kRoot}}}}};
    for (size_t path = 0; !waiting.empty(); ++path, waiting.pop_front()) {
      const Calls& calls = waiting.front();
      Parts parts = parts_of(calls);
      for (const size_t side : {0, 1}) {
        if (calls.nodes[side].empty()) continue;
        changes[path].tree = &sides_[side].tree;
        changes[path].node = calls.nodes[side].front();
        // Without debug information, a function that was inlined leaves no trace.
        if (path > 0 && sides_[side].tree.construct(changes[path].node).place.file.empty())
          fold_inlined(1 - side, parts);
      }
      for (const size_t side : {0, 1}) undo_tail_calls(side, parts);
      changes[path].exclusive = {parts.exclusive[0], parts.exclusive[1], parts.exclusive[0] * growth};
      for (const size_t side : {0, 1}) {
        for (const ByNode<double>& costs : sides_[side].runs) {
          double& sum = changes[path].exclusive.runs[side].emplace_back();
          for (const NodeId node : parts.nodes[side]) sum += costs[node];
        }
      }
      for (auto& [function, callee] : parts.callees) {
        changes.push_back({.parent = path, .function = function});
        waiting.push_back(std::move(callee));
      }
    }
    for (size_t path = changes.size(); path-- > 0;) {
      changes[path].inclusive += changes[path].exclusive;
      if (path > 0) changes[changes[path].parent].inclusive += changes[path].inclusive;
    }
    return changes;
  }

 private:
  Parts parts_of(const Calls& calls) const {
    Parts parts;
    for (const size_t side : {0, 1}) {
      for (const NodeId node : calls.nodes[side]) add_parts(side, node, parts);
      for (const NodeId node : calls.adopted[side]) add_callee(side, node, parts);
    }
    return parts;
  }

  void add_parts(size_t side, NodeId top, Parts& parts) const {
    const CallTree& tree = sides_[side].tree;
    for (NodeId node = top; node < tree[top].end;) {
      const bool is_hidden = whole_calls_ && !tree.parent(node).is_work();
      if (node != top && tree.is_frame(node) && !is_hidden) {
        add_callee(side, node, parts);
        node = tree[node].end;
      } else {
        parts.exclusive[side] += sides_[side].costs.exclusive[node];
        parts.nodes[side].push_back(node);
        node = after(node);
      }
    }
  }

  void add_callee(size_t side, NodeId node, Parts& parts) const {
    if (sides_[side].costs.inclusive[node] <= 0) return;
    parts.callees[functions_[side][sides_[side].tree[node].construct]].nodes[side].push_back(node);
  }

  double cost_of(size_t side, const Calls& calls) const {
    double cost = 0;
    for (const NodeId node : calls.nodes[side]) cost += sides_[side].costs.inclusive[node];
    return cost;
  }
  double share_of(size_t side, const Calls& calls) const {
    return sides_[side].costs.share(cost_of(side, calls));
  }

  bool is_only_on(size_t side, FunctionKey function) const { return !known_[1 - side].contains(function); }

  // Adds the parts of `top`, down to the functions that both sides have.
  void add_flattened(size_t side, const Calls& top, Parts& parts) const {
    for (std::vector<NodeId> waiting = top.nodes[side]; !waiting.empty();) {
      Parts own;
      add_parts(side, waiting.back(), own);
      waiting.pop_back();
      parts.exclusive[side] += own.exclusive[side];
      std::ranges::copy(own.nodes[side], std::back_inserter(parts.nodes[side]));
      for (const auto& [function, callee] : own.callees) {
        std::vector<NodeId>& list =
            is_only_on(side, function) ? waiting : parts.callees[function].nodes[side];
        list.insert(list.end(), callee.nodes[side].begin(), callee.nodes[side].end());
      }
    }
  }

  // Makes a callee part of its caller, if the other side lacks it and has its costs in the caller.
  void fold_inlined(size_t side, Parts& parts) const {
    const size_t other = 1 - side;
    std::erase_if(parts.callees, [&](const auto& entry) {
      const auto& [function, candidate] = entry;
      if (!is_only_on(side, function)) return false;
      Parts inside;
      add_flattened(side, candidate, inside);
      double found = std::clamp(parts.exclusive[other] - parts.exclusive[side], 0.0, inside.exclusive[side]);
      for (const auto& [id, callee] : inside.callees) {
        const auto direct = parts.callees.find(id);
        if (direct == parts.callees.end()) continue;
        found += std::clamp(cost_of(other, direct->second) - cost_of(side, direct->second), 0.0,
                            cost_of(side, callee));
      }
      if (2 * found < cost_of(side, candidate)) return false;
      add_flattened(side, candidate, parts);
      return true;
    });
  }

  // A function that ends in a tail call is on the stack only where it is inlined. So a callee that only
  // `side` has goes under the one that calls it, at a like cost, on the other side.
  void undo_tail_calls(size_t side, Parts& parts) const {
    constexpr double kLeastShare = 0.005;
    constexpr double kMostRatio = 3;
    std::erase_if(parts.callees, [&](const auto& entry) {
      const auto& [function, stray] = entry;
      const double share = share_of(side, stray);
      if (share < kLeastShare || !stray.nodes[1 - side].empty() || !stray.adopted[1 - side].empty())
        return false;
      for (auto& [id, caller] : parts.callees) {
        if (share_of(1 - side, caller) * kMostRatio < share) continue;
        const Calls below = parts_of(caller).callees[function];
        const double ratio = share_of(1 - side, below) / share;
        if (!below.nodes[side].empty() || ratio > kMostRatio || ratio * kMostRatio < 1) continue;
        caller.adopted[side].insert(caller.adopted[side].end(), stray.nodes[side].begin(),
                                    stray.nodes[side].end());
        return true;
      }
      return false;
    });
  }

  const Sides& sides_;
  FunctionKeys functions_;
  std::array<boost::unordered_flat_set<FunctionKey>, 2> known_;
  bool whole_calls_;
};

}  // namespace

std::vector<Change> match_paths(const Sides& sides, double growth, bool whole_calls) {
  return PathMatcher(sides, whole_calls).match(growth);
}

}  // namespace plumbline::report
