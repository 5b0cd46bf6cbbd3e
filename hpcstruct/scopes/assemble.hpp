#pragma once

#include <set>
#include <span>

#include "hpcstruct/scopes/scope_tree.hpp"

namespace plumbline::hpcstruct {

// Joins the forests, which it uses up. The result does not depend on the order of the pool's texts. A source
// file without a digest gets the time `built`, at which the binary already existed.
structure::Structure assemble(std::span<Forest> forests, const TextPool& texts,
                              const std::set<std::pair<TextId, structure::Digest>>& digests,
                              structure::FileTime built);

}  // namespace plumbline::hpcstruct
