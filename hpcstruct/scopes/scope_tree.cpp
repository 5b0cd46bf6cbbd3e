// Every address has a chain of inlined calls and a chain of loops, and both are kept exactly. Each loop goes
// under the call in whose text it stands. Optimisers also move a caller's instructions into such a loop:
// those get a second scope for the same loop, further out.
#include "hpcstruct/scopes/scope_tree.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

namespace plumbline::hpcstruct {
namespace {

using structure::Scope;
using structure::ScopeKind;
using structure::Span;

constexpr ScopeId kFunctionScope{0};

// Steps through sorted, disjoint things with a `range`, for addresses that only go up.
template <class Item>
class Sweep {
 public:
  explicit Sweep(std::span<const Item> items) : rest_(items) {}

  // What holds `address`, if anything. Lowers `until` to where that changes.
  const Item* at(Address address, Address& until) {
    while (!rest_.empty() && rest_.front().range.end <= address) rest_ = rest_.subspan(1);
    if (rest_.empty()) return nullptr;
    const Range range = rest_.front().range;
    until = std::min(until, range.begin <= address ? range.end : range.begin);
    return range.begin <= address ? &rest_.front() : nullptr;
  }

 private:
  std::span<const Item> rest_;
};

class ScopeTreeBuilder {
 public:
  ScopeTreeBuilder(const Scope& root, const Function& function, const FlowGraph& graph, const LoopNest& nest,
                   const FunctionSource& source, std::span<const LoopSource> loop_sources)
      : graph_(graph),
        nest_(nest),
        source_(source),
        loop_sources_(loop_sources),
        floats_(nest.loops.size()),
        slow_(nest.loops.size()) {
    for (size_t node = 0; node < graph.blocks.size(); ++node) {
      if (nest.loop_of[node] == kNone) continue;
      floats_[nest.loop_of[node]] += graph.blocks[node].floats;
      slow_[nest.loop_of[node]] += graph.blocks[node].slow;
    }
    tree_.scopes.add(root);
    add_spans(function);
  }

  // Puts the scopes in preorder. Parents already come before their children, and siblings by address.
  void add_to(Forest& forest) const {
    const auto& scopes = tree_.scopes;
    IdVector<ScopeId, uint32_t> sizes(scopes.size(), 1);
    for (uint32_t i = scopes.size(); --i > 0;) sizes[scopes[ScopeId{i}].parent] += sizes[ScopeId{i}];

    IdVector<ScopeId, ScopeId> places(scopes.size(), forest.scopes.next_id());
    IdVector<ScopeId, uint32_t> taken(scopes.size(), 1);
    forest.scopes.resize(forest.scopes.size() + scopes.size(), scopes.front());
    for (const ScopeId id : scopes.ids(1)) {
      const ScopeId parent = scopes[id].parent;
      places[id] = ScopeId{index_of(places[parent]) + taken[parent]};
      taken[parent] += sizes[id];
      (forest.scopes[places[id]] = scopes[id]).parent = places[parent];
    }
    for (const Span& span : tree_.spans) forest.spans.emplace_back(span).scope = places[span.scope];
  }

 private:
  void add_spans(const Function& function) {
    Sweep<Block> blocks(graph_.blocks);
    Sweep<Claim> frames(source_.frame_map.runs());
    Sweep<LineRun> lines(source_.lines);
    for (const Range& part : function.parts) {
      for (Address at = part.begin; at < part.end;) {
        Address until = part.end;
        const Block* block = blocks.at(at, until);
        const Claim* frame = frames.at(at, until);
        const LineRun* line = lines.at(at, until);
        const uint32_t loop = block ? nest_.loop_of[block - graph_.blocks.data()] : kNone;
        add_span({at, static_cast<uint32_t>(until - at), scope_of(loop, frame ? frame->owner : 0, at),
                  line ? line->source : SourceLine()});
        at = until;
      }
    }
  }

  void add_span(const Span& span) {
    Span* last = tree_.spans.empty() ? nullptr : &tree_.spans.back();
    if (last && last->end() == span.begin && last->scope == span.scope && last->source == span.source) {
      last->size += span.size;
    } else {
      tree_.spans.push_back(span);
    }
  }

  ScopeId scope_of(uint32_t loop, uint32_t frame, Address address) {
    if (loop == kNone && frame == 0) return kFunctionScope;
    const auto [found, is_new] = innermost_.try_emplace({loop, frame});
    if (is_new) found->second = add_chain(loop, frame, address);
    return found->second;
  }

  ScopeId add_chain(uint32_t innermost_loop, uint32_t innermost_frame, Address address) {
    std::vector<uint32_t> loops;  // Both have the outermost last.
    std::vector<uint32_t> frames;
    for (uint32_t loop = innermost_loop; loop != kNone; loop = nest_.loops[loop].parent)
      loops.push_back(loop);
    for (uint32_t frame = innermost_frame; frame != 0; frame = source_.frames[frame].parent)
      frames.push_back(frame);

    ScopeId scope = kFunctionScope;
    const auto enter_frames_up_to = [&](uint32_t last) {
      for (; !frames.empty() && frames.back() <= last; frames.pop_back()) {
        const Frame& frame = source_.frames[frames.back()];
        scope = child(frames.back(), {.address = address,
                                      .kind = ScopeKind::kInline,
                                      .parent = scope,
                                      .name = frame.name,
                                      .source = frame.source,
                                      .call = frame.call});
      }
    };
    for (; !loops.empty(); loops.pop_back()) {
      const uint32_t loop = loops.back();
      enter_frames_up_to(source_.common_frame(loop_sources_[loop].frame, innermost_frame));
      scope = child(source_.frames.size() + loop, {.address = header_address(loop),
                                                   .kind = ScopeKind::kLoop,
                                                   .parent = scope,
                                                   .source = loop_sources_[loop].source,
                                                   .floats = floats_[loop],
                                                   .slow = slow_[loop]});
    }
    enter_frames_up_to(innermost_frame);
    return scope;
  }

  Address header_address(uint32_t loop) const {
    uint32_t node = nest_.loops[loop].header;
    if (node >= graph_.blocks.size()) node = graph_.edges.successors(node).back();  // A shared jump table.
    return graph_.blocks[node].range.begin;
  }

  ScopeId child(uint32_t key, const Scope& scope) {
    const auto [found, is_new] = children_.try_emplace({scope.parent, key}, tree_.scopes.next_id());
    if (is_new) tree_.scopes.push_back(scope);
    return found->second;
  }

  const FlowGraph& graph_;
  const LoopNest& nest_;
  const FunctionSource& source_;
  std::span<const LoopSource> loop_sources_;
  std::vector<structure::FloatCounts> floats_;  // These two are for each loop.
  std::vector<structure::SlowCounts> slow_;
  Forest tree_;
  boost::unordered_flat_map<std::pair<uint32_t, uint32_t>, ScopeId> innermost_;  // By loop and frame.
  boost::unordered_flat_map<std::pair<ScopeId, uint32_t>, ScopeId> children_;  // By parent and frame or loop.
};

}  // namespace

void add_scope_tree(const Scope& root, const Function& function, const FlowGraph& graph, const LoopNest& nest,
                    const FunctionSource& source, std::span<const LoopSource> loop_sources, Forest& forest) {
  ScopeTreeBuilder(root, function, graph, nest, source, loop_sources).add_to(forest);
}

}  // namespace plumbline::hpcstruct
