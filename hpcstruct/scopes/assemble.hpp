#pragma once

#include <set>
#include <span>

#include "hpcstruct/scopes/weave.hpp"

namespace plumbline::hpcstruct {

// Joins the forests, which it uses up. The result depends on their order, and not on that of the pool's
// texts. A source file without a digest is known by `built`, a time at which the binary existed.
structure::Structure assemble(std::span<Forest> forests, const TextPool& texts,
                              const std::set<std::pair<TextId, structure::Digest>>& digests,
                              structure::FileTime built);

}  // namespace plumbline::hpcstruct
