// The tree that reports show: entry points, regions, functions and loops. Lines are folded into what encloses
// them, so that several calls of one function from one place, or several machine copies of one source
// loop, are a single node.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "hpcprof/database/read/reader.hpp"

namespace plumbline::report {

using database::ByContext;
using database::ContextIndex;
using database::Contexts;
using database::Place;
using Context = database::Meta::Context;

enum class NodeId : uint32_t {};  // In preorder.
enum class ConstructId : uint32_t {};

inline constexpr NodeId kRoot{};
inline constexpr std::string_view kLoopPrefix = "loop at ";

constexpr NodeId after(NodeId node) { return NodeId{index_of(node) + 1}; }
constexpr NodeId& operator--(NodeId& node) { return node = NodeId{index_of(node) - 1}; }

template <class T>
using ByNode = IdVector<NodeId, T>;
template <class T>
using ByConstruct = IdVector<ConstructId, T>;

// A function, loop, region or entry point, wherever it is called from.
struct Construct {
  enum class Kind : uint8_t { kWholeRun, kEntry, kFunction, kLoop, kRegion };

  Kind kind = Kind::kWholeRun;
  ContextRole role = ContextRole::kPlain;
  ModuleRole module_role = ModuleRole::kUntold;
  FileRole file_role = FileRole::kPlain;
  std::string name;  // Of a loop, such as "loop at solver.c:12".
  Place place;
  std::string_view module;
  ConstructId kernel{};  // For a loop that Kokkos makes of a kernel, the region that is its label.

  bool is_loop() const { return kind == Kind::kLoop; }
  bool is_region() const { return kind == Kind::kRegion; }
  bool is_function() const { return kind == Kind::kFunction; }
  // Whether it shows in a call path. Of the entry points only `unknown entry` does, to mark a partial stack.
  bool is_frame() const { return is_function() || role == ContextRole::kUnknownEntry; }
  const char* kind_name() const;
};

// What a thread is doing.
enum class Activity : uint8_t {
  kWork,
  kMpi,
  kIo,
  kOpenMpWait,  // At a barrier, or idle between parallel regions.
  kOtherWait,   // For a lock, another thread, a child or a descriptor.
  kSleep,
  kBackground,  // What MPI does unasked: in a thread of its own, or as its library is loaded.
  kUnplaced,    // Nothing is known: no sample stands for this cost.
};

struct Node {
  ConstructId construct{};
  NodeId parent{};
  NodeId function{};  // Around a loop, a region or a hidden node; otherwise the node itself.
  NodeId end{};       // Its descendants follow it, up to here.
  bool inlined : 1 = false;
  // A hidden function keeps a node only if that tells the activity, as MPI_Send's does. Views leave it out.
  bool is_hidden : 1 = false;
  bool is_programs : 1 = false;         // Work in the program's own binaries, not in a runtime library.
  bool is_users : 1 = false;            // The same, and not from the system's headers either.
  bool is_scripted : 1 = false;         // A Python function, or under one.
  bool is_parallel : 1 = false;         // Within an OpenMP parallel region.
  Activity activity = Activity::kWork;  // That of the outermost frame that is not work.

  bool is_work() const { return activity == Activity::kWork; }
};

// The cost of each node, or of each construct, in one metric.
template <class Id>
struct CostsBy {
  IdVector<Id, double> inclusive;
  IdVector<Id, double> exclusive;

  double total() const { return inclusive.front(); }
  double share(double cost) const { return total() > 0 ? cost / total() : 0; }
};
using Costs = CostsBy<NodeId>;

class CallTree {
 public:
  // A stream may be a file or a string. Where no sample shows which, it is a file if `may_write_text`.
  // `hidden` marks the calls whose own costs are to be their callers'.
  CallTree(const Contexts& contexts, bool may_write_text, const IdVector<ContextIndex, bool>& hidden = {});

  size_t size() const { return nodes_.size(); }
  NodeId end() const { return nodes_.next_id(); }
  IdRange<NodeId> ids(size_t skipped = 0) const { return nodes_.ids(skipped); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  const Node& parent(NodeId node) const { return nodes_[nodes_[node].parent]; }
  std::vector<NodeId> children(NodeId node) const;
  bool is_frame(NodeId node) const { return construct(node).is_frame() && !nodes_[node].is_hidden; }

  // The tree without its hidden nodes.
  NodeId shown_node(NodeId node) const;
  std::vector<NodeId> shown_children(NodeId node) const;
  ByNode<double> shown_costs(ByNode<double> exclusive) const;
  // False for a hidden function, and for its loops and lines.
  bool shows(ContextIndex context) const { return is_hidden_.empty() || !is_hidden_[context]; }

  const ByConstruct<Construct>& constructs() const { return constructs_; }
  const Construct& construct(ConstructId id) const { return constructs_[id]; }
  const Construct& construct(NodeId node) const { return constructs_[nodes_[node].construct]; }
  const Construct& function(NodeId node) const { return construct(nodes_[node].function); }

  // The node that a context is, or is folded into; and the contexts whose costs add up to a node's.
  NodeId node_of(ContextIndex context) const { return node_of_[context]; }
  std::span<const ContextIndex> contexts_of(NodeId node) const;
  std::vector<ContextIndex> contexts_of(std::span<const NodeId> nodes) const;

  // The nodes that match and have no ancestor that does, in preorder.
  template <class Predicate>
  std::vector<NodeId> outermost(Predicate matches) const {
    std::vector<NodeId> found;
    find_outermost(kRoot, matches, found);
    return found;
  }
  // The same, but quicker, for a predicate that holds for no work.
  template <class Predicate>
  std::vector<NodeId> outermost_beyond_work(Predicate matches) const {
    std::vector<NodeId> found;
    for (const NodeId top : ends_of_work_) find_outermost(top, matches, found);
    return found;
  }
  std::vector<NodeId> calls_of(Activity activity) const {
    return outermost_beyond_work([&](const Node& node) { return node.activity == activity; });
  }

  // Without MPI_Init and MPI_Finalize, which nothing that the program does can shorten.
  std::vector<NodeId> calls_without_setup(Activity activity) const {
    std::vector<NodeId> calls = calls_of(activity);
    std::erase_if(calls, [&](NodeId call) { return construct(call).role == ContextRole::kMpiSetup; });
    return calls;
  }
  bool contains(NodeId top, NodeId node) const { return top <= node && node < nodes_[top].end; }
  // Those of the sorted `nodes` that lie in the subtree of `top`.
  std::span<const NodeId> within(NodeId top, std::span<const NodeId> nodes) const;

  std::vector<std::string> path(NodeId node) const;  // Its frames, the outermost first.

  NodeId users_function(NodeId node) const;  // The innermost on its path, or the root.

  Costs costs(const ByContext& inclusive) const;

  // Adds each node's value to those of its ancestors.
  ByNode<double> accumulate(ByNode<double> values) const;

 private:
  class Folder;

  void find_outermost(NodeId top, const auto& matches, std::vector<NodeId>& found) const {
    for (NodeId node = top; node < nodes_[top].end;) {
      const bool is_match = matches(nodes_[node]);
      if (is_match) found.push_back(node);
      node = is_match ? nodes_[node].end : after(node);
    }
  }
  void classify(bool may_write_text);

  ByConstruct<Construct> constructs_;
  ByNode<Node> nodes_;
  IdVector<ContextIndex, NodeId> node_of_;
  IdVector<ContextIndex, bool> is_hidden_;  // Empty if nothing is.
  std::vector<ContextIndex> contexts_;      // Grouped by node.
  std::vector<NodeId> ends_of_work_;        // The outermost nodes that are not work.
  ByNode<uint32_t> first_context_;          // Where each group starts.
};

// Whether a node's activity, or that of the nodes below it, depends on its being this function.
bool bears_on_activity(const Construct& function, const Construct& caller);

// Exclusive costs from inclusive ones, of nodes or of contexts. What rounding leaves over is dropped.
template <class Tree, class Id>
IdVector<Id, double> without_children(const Tree& tree, const IdVector<Id, double>& inclusive) {
  IdVector<Id, double> own = inclusive;
  for (const Id id : own.ids(1)) own[tree[id].parent] -= inclusive[id];
  for (const Id id : own.ids()) {
    if (own[id] <= 1e-12 * inclusive[id]) own[id] = 0;
  }
  return own;
}

}  // namespace plumbline::report
