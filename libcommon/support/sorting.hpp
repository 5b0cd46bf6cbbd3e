#pragma once

#include <algorithm>
#include <vector>

namespace plumbline {

template <class T>
void sort_uniquely(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace plumbline
