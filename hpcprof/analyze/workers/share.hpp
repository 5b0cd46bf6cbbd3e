#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace plumbline::analyze {

// The items of some list from `first` up to `last`.
struct Share {
  size_t first = 0;
  size_t last = 0;

  size_t size() const { return last - first; }
};

// Cuts `items` into parts that weigh at most `limit`, or are a single item.
template <class Weight>
std::vector<Share> cut(Share items, uint64_t limit, const Weight& weight_of) {
  std::vector<Share> parts;
  uint64_t weight = 0;
  for (size_t item = items.first; item < items.last; ++item) {
    if (parts.empty() || weight + weight_of(item) > limit) {
      parts.push_back({item, item});
      weight = 0;
    }
    weight += weight_of(item);
    ++parts.back().last;
  }
  return parts;
}

}  // namespace plumbline::analyze
