#pragma once

#include <cstddef>
#include <functional>

namespace plumbline {

// The cores that this process may run on.
unsigned allowed_cores();

// Calls `body` for each item below `items`, lowest first. The caller is thread 0. After an exception no more
// items start, and that of the lowest item is thrown again.
void parallel_for(size_t items, unsigned threads,
                  const std::function<void(size_t item, unsigned thread)>& body);

}  // namespace plumbline
