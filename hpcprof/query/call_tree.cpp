#include "hpcprof/query/call_tree.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "hpcprof/query/names.hpp"
#include "hpcprof/roles/rules.hpp"
#include "libcommon/structure/structure.hpp"

namespace plumbline::report {
namespace {

// Lines and instructions are folded away, unless one stands for a whole frame. HPCToolkit writes a frame so
// if it has no structure for it.
bool is_node(const Context& context) {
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
      : contexts_(contexts), constructs_(constructs) {}

  ConstructId intern(const Context& context, ConstructId enclosing, ConstructId region) {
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
    const ConstructId kernel =
        context.kind == Context::Kind::kLoop && roles::runs_kernels(file) ? region : ConstructId{};
    // A function is the same whether inlined or not, and static functions differ by their file.
    const auto [entry, is_new] = ids_.try_emplace(
        {number_of(name), number_of(file.empty() ? module : file), place, kind_of(context, role), kernel},
        constructs_.next_id());
    if (is_new) constructs_.add(describe(context, constructs_[enclosing], kernel));
    return entry->second;
  }

 private:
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

CallTree::CallTree(const Contexts& contexts, bool may_write_text, const IdVector<ContextIndex, bool>& hidden)
    : constructs_(1), nodes_(1), node_of_(contexts.size()), is_hidden_(hidden) {
  fold(contexts);
  arrange_in_preorder();
  classify(may_write_text);
  index_contexts(contexts);
}

void CallTree::fold(const Contexts& contexts) {
  ConstructTable table(contexts, constructs_);
  const size_t most = std::ranges::count_if(contexts, is_node);
  boost::unordered_flat_map<std::pair<NodeId, ConstructId>, NodeId> child_of(most);
  nodes_.reserve(most);
  ByNode<ConstructId> innermost_region(most + 1);
  for (const ContextIndex i : contexts.ids(1)) {
    const NodeId parent = node_of_[i] = node_of_[contexts[i].parent];
    const bool is_in_hidden = contexts[i].is_lexical() && !shows(contexts[i].parent);
    if (is_in_hidden) is_hidden_[i] = true;
    if (is_in_hidden || !is_node(contexts[i])) continue;
    const ConstructId id = table.intern(contexts[i], nodes_[parent].construct, innermost_region[parent]);
    // The machine copies of a loop may nest.
    if (id == nodes_[parent].construct && constructs_[id].is_loop()) continue;
    if (!shows(i) && !bears_on_activity(constructs_[id], construct(parent))) continue;
    const auto [child, is_new] = child_of.try_emplace({parent, id}, end());
    if (is_new)
      nodes_.add(
          {.construct = id, .parent = parent, .inlined = contexts[i].is_inlined(), .is_hidden = !shows(i)});
    node_of_[i] = child->second;
    innermost_region[child->second] = constructs_[id].is_region() ? id : innermost_region[parent];
  }
}

void CallTree::arrange_in_preorder() {
  ByNode<uint32_t> subtree_size(size(), 1);
  for (NodeId node = end(); --node > kRoot;) subtree_size[nodes_[node].parent] += subtree_size[node];
  ByNode<NodeId> place(size());
  ByNode<NodeId> next_child_place(size(), after(kRoot));
  ByNode<Node> arranged(size(), Node{.end = end()});
  for (const NodeId node : ids(1)) {
    const NodeId parent = nodes_[node].parent;
    place[node] = next_child_place[parent];
    next_child_place[node] = after(place[node]);
    Node& moved = arranged[place[node]] = nodes_[node];
    moved.parent = place[parent];
    moved.end = next_child_place[parent] = NodeId{index_of(place[node]) + subtree_size[node]};
  }
  nodes_ = std::move(arranged);
  for (NodeId& node : node_of_) node = place[node];
}

void CallTree::index_contexts(const Contexts& contexts) {
  const auto opens_node = [&](ContextIndex i) {
    return i == database::kRootContext || node_of_[i] != node_of_[contexts[i].parent];
  };
  // Each node's group is counted in the next one's entry, which then serves as its cursor.
  first_context_.assign(size() + 1, 0);
  for (const ContextIndex i : contexts.ids()) first_context_[after(node_of_[i])] += opens_node(i);
  contexts_.resize(std::reduce(first_context_.begin(), first_context_.end()));
  std::exclusive_scan(first_context_.begin(), first_context_.end(), first_context_.begin(), 0U);
  for (const ContextIndex i : contexts.ids()) {
    if (opens_node(i)) contexts_[first_context_[after(node_of_[i])]++] = i;
  }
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
