// Records which version of each source file a binary was compiled from.
#pragma once

#include "libcommon/structure/structure.hpp"

namespace plumbline::hpcstruct {

// Completes the sources of which only a time is known, if they are at hand and no newer than that. A later
// copy of them can then be told from an edit.
void hash_unchanged_sources(structure::Structure& structure, unsigned threads);

}  // namespace plumbline::hpcstruct
