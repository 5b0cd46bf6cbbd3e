#include "hpcprof/report/model/call_tree.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>
#include <tuple>

#include "hpcprof/report/names.hpp"
#include "libcommon/structure/structure.hpp"

namespace plumbline::report {
namespace {

using database::Meta;

// Without structure, HPCToolkit has nothing but a called instruction for a frame.
bool is_node(const Meta::Context& context) {
  const bool is_place = context.kind == Meta::Kind::kLine || context.kind == Meta::Kind::kInstruction;
  return !is_place || context.relation != Meta::Relation::kLexical;
}

std::string unnamed(const Meta::Context& context) {
  if (context.line != 0 && !context.file.empty()) return place_text(context.file, context.line);
  return context.module.empty() ? "<unknown>" : structure::address_name(context.module, context.offset);
}

// Numbers the distinct scopes.
class ScopeTable {
 public:
  explicit ScopeTable(std::vector<Scope>& scopes) : scopes_(scopes) {}

  ScopeId intern(const Meta::Context& context, ScopeId enclosing) {
    const bool is_loop = context.kind == Meta::Kind::kLoop;
    // The lambdas of one function may all have one name.
    const bool by_line =
        (context.name.empty() || context.name.ends_with("{lambda}::operator()")) && context.line != 0;
    // A function is the same whether inlined or not, and static functions differ by their file.
    const std::string_view home = context.file.empty() ? context.module : context.file;
    const uint64_t place = by_line                   ? context.line
                           : !context.name.empty()   ? 0
                           : !context.module.empty() ? context.offset
                                                     : context.id;
    const auto [entry, is_new] =
        ids_.try_emplace({number_of(context.name), number_of(home), place, is_loop}, scopes_.size());
    if (is_new) {
      Scope scope{.kind = is_loop                              ? Scope::Kind::kLoop
                          : context.kind == Meta::Kind::kEntry ? Scope::Kind::kEntry
                                                               : Scope::Kind::kFunction,
                  .name = context.name.empty() ? unnamed(context) : std::string(context.name),
                  .file = context.file,
                  .line = context.line,
                  .module = context.module};
      if (is_loop) scope.name.insert(0, kLoopPrefix);
      const bool is_lexical = is_loop || context.relation == Meta::Relation::kInlinedCall;
      if (is_lexical && scope.module.empty()) scope.module = scopes_[enclosing].module;
      scopes_.push_back(std::move(scope));
    }
    return entry->second;
  }

 private:
  // Many contexts point at one text in the file, which is then read only once.
  uint32_t number_of(std::string_view text) {
    const auto [entry, is_new] = texts_by_place_.try_emplace(text.data());
    if (is_new) entry->second = texts_.try_emplace(text, texts_.size()).first->second;
    return entry->second;
  }

  std::vector<Scope>& scopes_;
  boost::unordered_flat_map<const char*, uint32_t> texts_by_place_;
  boost::unordered_flat_map<std::string_view, uint32_t> texts_;
  boost::unordered_flat_map<std::tuple<uint32_t, uint32_t, uint64_t, bool>, ScopeId> ids_;
};

template <class Tree>
std::vector<double> without_children(const Tree& tree, std::span<const double> inclusive) {
  std::vector<double> own(inclusive.begin(), inclusive.end());
  for (size_t i = 1; i < own.size(); ++i) own[tree[i].parent] -= inclusive[i];
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i] <= 1e-12 * inclusive[i]) own[i] = 0;
  }
  return own;
}

}  // namespace

CallTree::CallTree(const Meta& meta, const Evidence& evidence)
    : scopes_(1), nodes_(1), node_of_(meta.contexts.size(), kRoot) {
  ScopeTable table(scopes_);
  boost::unordered_flat_map<std::pair<NodeId, ScopeId>, NodeId> child_of(meta.contexts.size());
  nodes_.reserve(meta.contexts.size());
  for (ContextIndex i = 1; i < meta.contexts.size(); ++i) {
    const Meta::Context& context = meta.contexts[i];
    const NodeId parent = node_of_[i] = node_of_[context.parent];
    if (!is_node(context)) continue;
    const ScopeId scope = table.intern(context, nodes_[parent].scope);
    if (scope == nodes_[parent].scope && scopes_[scope].is_loop()) continue;  // A copy within a copy.
    const auto [child, is_new] = child_of.try_emplace({parent, scope}, nodes_.size());
    if (is_new) {
      nodes_.push_back({.scope = scope,
                        .parent = parent,
                        .depth = nodes_[parent].depth + 1,
                        .inlined = context.relation == Meta::Relation::kInlinedCall});
    }
    node_of_[i] = child->second;
  }
  arrange_in_preorder();
  classify(evidence);
  index_contexts(meta);
}

void CallTree::arrange_in_preorder() {
  std::vector<NodeId> subtree_size(size(), 1);
  for (NodeId node = size(); --node > kRoot;) subtree_size[nodes_[node].parent] += subtree_size[node];
  std::vector<NodeId> place(size(), kRoot);
  std::vector<NodeId> next_child_place(size(), kRoot + 1);
  std::vector<Node> arranged(size(), Node{.end = size()});
  for (NodeId node = kRoot + 1; node < size(); ++node) {
    const NodeId parent = nodes_[node].parent;
    place[node] = next_child_place[parent];
    next_child_place[parent] += subtree_size[node];
    next_child_place[node] = place[node] + 1;
    Node& moved = arranged[place[node]] = nodes_[node];
    moved.parent = place[parent];
    moved.end = place[node] + subtree_size[node];
  }
  nodes_ = std::move(arranged);
  for (NodeId& node : node_of_) node = place[node];
}

void CallTree::index_contexts(const Meta& meta) {
  const auto opens_node = [&](ContextIndex i) {
    return i == 0 || node_of_[i] != node_of_[meta.contexts[i].parent];
  };
  first_context_.assign(size() + 1, 0);
  for (ContextIndex i = 0; i < meta.contexts.size(); ++i) first_context_[node_of_[i]] += opens_node(i);
  std::partial_sum(first_context_.begin(), first_context_.end(), first_context_.begin());
  contexts_.resize(first_context_.back());
  for (ContextIndex i = meta.contexts.size(); i-- > 0;) {
    if (opens_node(i)) contexts_[--first_context_[node_of_[i]]] = i;
  }
}

std::vector<NodeId> CallTree::children(NodeId node) const {
  std::vector<NodeId> found;
  for (NodeId child = node + 1; child < nodes_[node].end; child = nodes_[child].end) found.push_back(child);
  return found;
}

std::span<const ContextIndex> CallTree::contexts_of(NodeId node) const {
  return {contexts_.data() + first_context_[node], contexts_.data() + first_context_[node + 1]};
}

std::span<const NodeId> CallTree::within(NodeId top, std::span<const NodeId> nodes) const {
  return {std::lower_bound(nodes.begin(), nodes.end(), top),
          std::lower_bound(nodes.begin(), nodes.end(), nodes_[top].end)};
}

std::vector<std::string> CallTree::path(NodeId node) const {
  std::vector<std::string> names;
  for (; node != kRoot; node = nodes_[node].parent) {
    const Scope& step = scope(node);
    if (step.kind == Scope::Kind::kFunction || step.name == kUnknownEntry) names.push_back(step.name);
  }
  std::reverse(names.begin(), names.end());
  return names;
}

std::vector<double> CallTree::accumulate(std::vector<double> by_node) const {
  for (NodeId node = size(); --node > kRoot;) by_node[nodes_[node].parent] += by_node[node];
  return by_node;
}

Costs CallTree::costs(std::span<const double> inclusive_by_context) const {
  std::vector<double> inclusive(size());
  for (NodeId node = kRoot; node < size(); ++node) {
    for (const ContextIndex context : contexts_of(node)) inclusive[node] += inclusive_by_context[context];
  }
  std::vector<double> exclusive = without_children(nodes_, inclusive);
  return {std::move(inclusive), std::move(exclusive)};
}

std::vector<double> exclusive_by_context(const Meta& meta, std::span<const double> inclusive) {
  return without_children(meta.contexts, inclusive);
}

}  // namespace plumbline::report
