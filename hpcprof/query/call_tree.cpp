#include "hpcprof/query/call_tree.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "hpcprof/query/names.hpp"
#include "hpcprof/roles/rules.hpp"
#include "libcommon/structure/structure.hpp"

namespace plumbline::report {
namespace {

// Lines and instructions are folded away, unless one stands for a whole frame. HPCToolkit writes a frame so
// if it has no structure for it.
bool is_node(const database::Meta::Element& context) {
  const bool is_place = context.kind == Context::Kind::kLine || context.kind == Context::Kind::kInstruction;
  return !is_place || !context.is_lexical();
}

Construct::Kind kind_of(const Context& context, ContextRole role) {
  if (context.kind == Context::Kind::kLoop) return Construct::Kind::kLoop;
  if (context.kind == Context::Kind::kEntry) return Construct::Kind::kEntry;
  return role == ContextRole::kRegion ? Construct::Kind::kRegion : Construct::Kind::kFunction;
}

// Numbers the distinct constructs.
class ConstructTable {
 public:
  ConstructTable(const Contexts& contexts, ByConstruct<Construct>& constructs)
      : contexts_(contexts), constructs_(constructs), of_element_(contexts.elements.size()) {}

  ConstructId intern(ContextIndex index, ConstructId enclosing, ConstructId region) {
    const ConstructId known = of_element_[contexts_[index].element];
    return known != ConstructId{} ? known : look_up(contexts_[index], enclosing, region);
  }

 private:
  ConstructId look_up(const Context& context, ConstructId enclosing, ConstructId region) {
    const auto [name, role] = contexts_.functions[context.function];
    const std::string_view file = contexts_.files[context.file].path;
    const std::string_view module = contexts_.modules[context.module].path;
    // The lambdas of one function may all have one name, and so may the methods of a Python file.
    const bool by_line =
        (name.empty() || role == ContextRole::kInterpreted || roles::is_lambda(name)) && context.line != 0;
    const uint64_t place = by_line           ? context.line
                           : !name.empty()   ? 0
                           : !module.empty() ? context.offset
                                             : context.id;
    // All kernels have their loop on one line of the library.
    const bool runs_kernels = context.kind == Context::Kind::kLoop && roles::runs_kernels(file);
    const ConstructId kernel = runs_kernels ? region : ConstructId{};
    // A function is the same whether inlined or not, and static functions differ by their file.
    const auto [entry, is_new] = ids_.try_emplace(
        {number_of(name), number_of(file.empty() ? module : file), place, kind_of(context, role), kernel},
        constructs_.next_id());
    if (is_new) constructs_.add(describe(context, constructs_[enclosing], kernel));
    if (!runs_kernels && (by_line || !name.empty() || !module.empty()))
      of_element_[context.element] = entry->second;
    return entry->second;
  }

  Construct describe(const Context& context, const Construct& enclosing, ConstructId kernel) const {
    const auto& [name, role] = contexts_.functions[context.function];
    const auto& [module, module_role] = contexts_.modules[context.module];
    Construct construct{.kind = kind_of(context, role),
                        .role = role,
                        .module_role = module_role,
                        .file_role = contexts_.files[context.file].role,
                        .name = std::string(name),
                        .place = contexts_.place(context),
                        .module = module,
                        .kernel = kernel};
    if (module.empty() && (construct.is_loop() || context.is_inlined())) {
      construct.module = enclosing.module;
      construct.module_role = enclosing.module_role;
    }
    if (name.empty()) {
      const bool has_line = context.line != 0 && context.file != 0;
      construct.name = has_line         ? place_text(construct.place)
                       : module.empty() ? "<unknown>"
                                        : structure::address_name(module, context.offset);
      construct.role = has_line                   ? ContextRole::kPlain
                       : construct.module.empty() ? ContextRole::kRuntime
                                                  : ContextRole::kUnnamed;
    }
    if (construct.is_loop()) construct.name.insert(0, kLoopPrefix);
    if (kernel != ConstructId{}) construct.name += " for " + constructs_[kernel].name;
    return construct;
  }

  // Many contexts point at one text in the file, which is then hashed only once.
  uint32_t number_of(std::string_view text) {
    const auto [entry, is_new] = texts_by_address_.try_emplace(text.data());
    if (is_new) entry->second = texts_.try_emplace(text, texts_.size()).first->second;
    return entry->second;
  }

  const Contexts& contexts_;
  ByConstruct<Construct>& constructs_;
  std::vector<ConstructId> of_element_;  // Where the path makes no difference.
  boost::unordered_flat_map<const char*, uint32_t> texts_by_address_;
  boost::unordered_flat_map<std::string_view, uint32_t> texts_;
  boost::unordered_flat_map<std::tuple<uint32_t, uint32_t, uint64_t, Construct::Kind, ConstructId>,
                            ConstructId>
      ids_;
};

}  // namespace

const char* Construct::kind_name() const {
  static constexpr const char* kNames[] = {"root", "entry", "function", "loop", "region"};
  return kNames[index_of(kind)];
}

// Makes the nodes in preorder. A node is a group of contexts, and its children are the groups of those below
// them that are the same construct.
class CallTree::Folder {
 public:
  Folder(const Contexts& contexts, CallTree& tree)
      : contexts_(contexts), tree_(tree), table_(contexts, tree.constructs_) {
    size_t most = 1;
    for (const ContextIndex i : contexts.ids()) most += is_node(contexts[i]);
    tree.nodes_.reserve(most);
    tree.contexts_.reserve(most);
    tree.first_context_.reserve(most + 1);
  }

  void fold_all() {
    for (waiting_.push_back({}); !waiting_.empty();) add_node();
    tree_.first_context_.push_back(tree_.contexts_.size());
    ByNode<Node>& nodes = tree_.nodes_;
    for (NodeId node = tree_.end(); --node > kRoot;)
      nodes[nodes[node].parent].end = std::max(nodes[nodes[node].parent].end, nodes[node].end);
  }

 private:
  // A context that is, or is part of, a node to come.
  struct Opening {
    ContextIndex context{};
    ConstructId construct{};
    NodeId parent{};
    ConstructId region{};  // The innermost above it.
  };

  void add_node() {
    const Opening first = waiting_.back();
    const NodeId node = tree_.nodes_.add({.construct = first.construct,
                                          .parent = first.parent,
                                          .end = after(tree_.end()),
                                          .inlined = contexts_[first.context].is_inlined(),
                                          .is_hidden = !tree_.shows(first.context)});
    tree_.first_context_.push_back(tree_.contexts_.size());
    const ConstructId region =
        tree_.constructs_[first.construct].is_region() ? first.construct : first.region;
    found_.clear();
    do {
      const ContextIndex top = tree_.contexts_.emplace_back(waiting_.back().context);
      waiting_.pop_back();
      fold_below(top, node, region);
    } while (!waiting_.empty() && waiting_.back().parent == first.parent &&
             waiting_.back().construct == first.construct);
    group_found();
    waiting_.insert(waiting_.end(), found_.rbegin(), found_.rend());
  }

  void fold_below(ContextIndex top, NodeId node, ConstructId region) {
    tree_.node_of_[top] = node;
    for (ContextIndex i{index_of(top) + 1}; i < contexts_[top].end;) {
      const std::optional<ConstructId> construct = opened_by(i, tree_[node].construct, region);
      if (construct) found_.push_back({i, *construct, node, region});
      tree_.node_of_[i] = node;
      i = construct ? contexts_[i].end : ContextIndex{index_of(i) + 1};
    }
  }

  // None if the context is folded into the node around it.
  std::optional<ConstructId> opened_by(ContextIndex i, ConstructId around, ConstructId region) {
    const bool is_in_hidden = contexts_[i].is_lexical() && !tree_.shows(contexts_[i].parent);
    if (is_in_hidden) tree_.is_hidden_[i] = true;
    if (is_in_hidden || !is_node(contexts_[i])) return std::nullopt;
    const ConstructId id = table_.intern(i, around, region);
    // The machine copies of a loop may nest.
    if (id == around && tree_.construct(id).is_loop()) return std::nullopt;
    if (!tree_.shows(i) && !bears_on_activity(tree_.construct(id), tree_.construct(around)))
      return std::nullopt;
    return id;
  }

  // By where each construct first comes.
  void group_found() {
    if (found_.size() < 3) return;
    first_place_.resize(tree_.constructs_.size());
    for (size_t i = found_.size(); i-- > 0;) first_place_[found_[i].construct] = i;
    std::ranges::sort(found_, {}, [&](const Opening& each) {
      return std::pair(first_place_[each.construct], each.context);
    });
  }

  const Contexts& contexts_;
  CallTree& tree_;
  ConstructTable table_;
  std::vector<Opening> waiting_;  // The next is last.
  std::vector<Opening> found_;    // Under the latest node.
  ByConstruct<uint32_t> first_place_;
};

CallTree::CallTree(const Contexts& contexts, bool may_write_text, const IdVector<ContextIndex, bool>& hidden)
    : constructs_(1), node_of_(contexts.size()), is_hidden_(hidden) {
  Folder(contexts, *this).fold_all();
  classify(may_write_text);
  ends_of_work_ = outermost([](const Node& node) { return !node.is_work(); });
}

std::vector<NodeId> CallTree::children(NodeId node) const {
  std::vector<NodeId> found;
  for (NodeId child = after(node); child < nodes_[node].end; child = nodes_[child].end)
    found.push_back(child);
  return found;
}

NodeId CallTree::shown_node(NodeId node) const {
  while (nodes_[node].is_hidden) node = nodes_[node].parent;
  return node;
}

std::vector<NodeId> CallTree::shown_children(NodeId node) const {
  std::vector<NodeId> found;
  for (NodeId next = after(node); next < nodes_[node].end;
       next = nodes_[next].is_hidden ? after(next) : nodes_[next].end) {
    if (!nodes_[next].is_hidden) found.push_back(next);
  }
  return found;
}

ByNode<double> CallTree::shown_costs(ByNode<double> exclusive) const {
  for (NodeId node = end(); --node > kRoot;) {
    if (nodes_[node].is_hidden) exclusive[nodes_[node].parent] += std::exchange(exclusive[node], 0);
  }
  return exclusive;
}

std::span<const ContextIndex> CallTree::contexts_of(NodeId node) const {
  return {contexts_.data() + first_context_[node], contexts_.data() + first_context_[after(node)]};
}

std::vector<ContextIndex> CallTree::contexts_of(std::span<const NodeId> nodes) const {
  std::vector<ContextIndex> found;
  for (const NodeId node : nodes) std::ranges::copy(contexts_of(node), std::back_inserter(found));
  return found;
}

std::span<const NodeId> CallTree::within(NodeId top, std::span<const NodeId> nodes) const {
  return {std::ranges::lower_bound(nodes, top), std::ranges::lower_bound(nodes, nodes_[top].end)};
}

std::vector<std::string> CallTree::path(NodeId node) const {
  std::vector<std::string> names;
  for (; node != kRoot; node = nodes_[node].parent) {
    if (is_frame(node)) names.push_back(construct(node).name);
  }
  std::ranges::reverse(names);
  return names;
}

NodeId CallTree::users_function(NodeId node) const {
  while (node != kRoot && !(nodes_[node].is_users && is_frame(node))) node = nodes_[node].parent;
  return node;
}

ByNode<double> CallTree::accumulate(ByNode<double> values) const {
  for (NodeId node = end(); --node > kRoot;) values[nodes_[node].parent] += values[node];
  return values;
}

Costs CallTree::costs(const ByContext& inclusive) const {
  Costs costs{ByNode<double>(size())};
  for (const NodeId node : ids()) {
    for (const ContextIndex context : contexts_of(node)) costs.inclusive[node] += inclusive[context];
  }
  costs.exclusive = without_children(nodes_, costs.inclusive);
  return costs;
}

}  // namespace plumbline::report
