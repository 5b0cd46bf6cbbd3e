// The tree that reports show: entry points, functions and loops. Lines are folded into what encloses
// them, so that several calls of one function from one place, or several machine copies of one source
// loop, are a single node.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "hpcprof/database/read/meta.hpp"
#include "hpcprof/report/model/activity.hpp"

namespace plumbline::report {

using database::ContextIndex;
using NodeId = uint32_t;
using ScopeId = uint32_t;

inline constexpr NodeId kRoot = 0;

// A piece of the program, wherever it is called from.
struct Scope {
  enum class Kind : uint8_t { kWholeRun, kEntry, kFunction, kLoop };

  Kind kind = Kind::kWholeRun;
  std::string name;  // Of a loop, such as "loop at solver.c:12".
  std::string_view file;
  uint32_t line = 0;
  std::string_view module;

  bool is_loop() const { return kind == Kind::kLoop; }
};

struct Node {
  ScopeId scope = 0;
  NodeId parent = kRoot;
  NodeId function = kRoot;  // Around a loop; otherwise the node itself.
  NodeId end = 0;           // Its descendants follow it, up to here.
  uint32_t depth = 0;
  bool inlined = false;
  bool is_programs = false;             // Work in the program's own binaries, not in a runtime library,
  bool is_users = false;                // and not from the system's headers either.
  bool is_parallel = false;             // Within an OpenMP parallel region.
  Activity activity = Activity::kWork;  // That of the outermost frame that is not work.
};

// The cost of each node in one metric.
struct Costs {
  std::vector<double> inclusive;
  std::vector<double> exclusive;

  double total() const { return inclusive[kRoot]; }
  double share(double cost) const { return total() > 0 ? cost / total() : 0; }
};

class CallTree {
 public:
  // What the run shows beside its tree. It settles what names leave open.
  struct Evidence {
    bool may_write_text = true;  // It read or wrote enough for formatting to matter.
    bool may_have_mpi = true;
  };

  // `meta` must outlive this.
  CallTree(const database::Meta& meta, const Evidence& evidence);

  const std::vector<Scope>& scopes() const { return scopes_; }
  NodeId size() const { return nodes_.size(); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }  // In preorder.
  const Scope& scope(NodeId node) const { return scopes_[nodes_[node].scope]; }
  std::vector<NodeId> children(NodeId node) const;

  // The node that a context is, or is folded into; and the contexts whose costs add up to a node's.
  NodeId node_of(ContextIndex context) const { return node_of_[context]; }
  std::span<const ContextIndex> contexts_of(NodeId node) const;

  // Whether the node is the call with which its activity begins, such as MPI_Send but nothing below it.
  bool begins_activity(NodeId node) const {
    return nodes_[node].activity != nodes_[nodes_[node].parent].activity;
  }

  // The nodes that match and have no ancestor that does, in preorder.
  template <class Predicate>
  std::vector<NodeId> outermost(Predicate matches) const {
    std::vector<NodeId> found;
    for (NodeId node = kRoot; node < size();) {
      const bool is_match = matches(nodes_[node]);
      if (is_match) found.push_back(node);
      node = is_match ? nodes_[node].end : node + 1;
    }
    return found;
  }
  std::vector<NodeId> calls_of(Activity activity) const {
    return outermost([&](const Node& node) { return node.activity == activity; });
  }

  // Those of the sorted `nodes` that lie in the subtree of `top`.
  std::span<const NodeId> within(NodeId top, std::span<const NodeId> nodes) const;

  NodeId function_of(NodeId node) const { return nodes_[node].function; }

  // The functions from the outermost down to the node. Of the entry points, only the unknown one is named.
  std::vector<std::string> path(NodeId node) const;

  Costs costs(std::span<const double> inclusive_by_context) const;

  // Adds each node's value to those of its ancestors.
  std::vector<double> accumulate(std::vector<double> by_node) const;

 private:
  void arrange_in_preorder();
  void classify(const Evidence& evidence);
  void index_contexts(const database::Meta& meta);

  std::vector<Scope> scopes_;
  std::vector<Node> nodes_;
  std::vector<NodeId> node_of_;
  std::vector<ContextIndex> contexts_;   // Grouped by node,
  std::vector<uint32_t> first_context_;  // and where each group starts.
};

inline constexpr std::string_view kLoopPrefix = "loop at ";
inline constexpr std::string_view kUnknownEntry = "unknown entry";
inline constexpr std::string_view kThreadEntry = "application thread";

// The cost of a context without that of its children. What rounding leaves over is dropped.
std::vector<double> exclusive_by_context(const database::Meta& meta, std::span<const double> inclusive);

}  // namespace plumbline::report
