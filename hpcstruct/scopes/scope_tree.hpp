// Joins a function's loops and its inlined calls into one tree.
#pragma once

#include <span>

#include "hpcstruct/scopes/loop_sources.hpp"

namespace plumbline::hpcstruct {

using structure::ScopeId;

// As in a Structure, but the texts are a TextPool's, and the spans are sorted only within each function.
struct Forest {
  IdVector<ScopeId, structure::Scope> scopes;
  std::vector<structure::Span> spans;
};

// Adds `root`, the function's own scope, to `forest`, with all below it. The graph may be empty.
void add_scope_tree(const structure::Scope& root, const Function& function, const FlowGraph& graph,
                    const LoopNest& nest, const FunctionSource& source,
                    std::span<const LoopSource> loop_sources, Forest& forest);

// Joins the forests, which it uses up. The result does not depend on the order of the pool's texts. A source
// file without a digest gets the time `built`, at which the binary already existed.
structure::Structure assemble(std::span<Forest> forests, const TextPool& texts, const SourceDigests& digests,
                              structure::FileTime built);

}  // namespace plumbline::hpcstruct
