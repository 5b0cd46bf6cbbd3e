#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace plumbline {

// The cores that this process may run on.
unsigned allowed_cores();

// Calls `body` for each item below `items`, lowest first. The caller is thread 0. After an exception no more
// items start, and that of the lowest item is thrown again.
void parallel_for(size_t items, unsigned threads,
                  const std::function<void(size_t item, unsigned thread)>& body);

// The same, for tasks of different kinds. They start in their order.
inline void side_by_side(unsigned threads, const std::vector<std::function<void()>>& tasks) {
  parallel_for(tasks.size(), threads, [&](size_t task, unsigned) { tasks[task](); });
}

}  // namespace plumbline
