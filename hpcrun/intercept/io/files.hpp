// Which file a descriptor is on. The kernel is asked once, and again after the descriptor was closed.
#pragma once

#include "hpcrun/store/frame.hpp"

namespace plumbline::run::io {

// Its path, or a remark such as "<pipes>". None if the descriptor is not open.
LabelId file_of(int descriptor);

// From `first` to `last` may now be other files.
void forget_descriptors(unsigned first, unsigned last);
inline void forget_descriptor(long descriptor) { forget_descriptors(descriptor, descriptor); }

}  // namespace plumbline::run::io
