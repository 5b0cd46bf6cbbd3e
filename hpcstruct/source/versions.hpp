// Records which version of each source file a binary was compiled from.
#pragma once

#include "libcommon/structure/structure.hpp"

namespace plumbline::hpcstruct {

// Hashes each source that has no digest, if it can be read and is no newer than the binary. A later copy of
// it can then be told from an edit.
void hash_unchanged_sources(structure::Structure& structure, unsigned threads);

}  // namespace plumbline::hpcstruct
