// Two ways to bound a list: drop its lightest items, or let neighbours share a bin.
#pragma once

#include <algorithm>
#include <vector>

namespace plumbline::report::viewer {

// Keeps the `count` items of the greatest weight, in no order, and returns how many went. Items are distinct
// pairs of a weight and a key, and among equal weights the lower keys stay.
template <class Key>
size_t keep_heaviest(std::vector<std::pair<double, Key>>& items, size_t count) {
  if (items.size() <= count) return 0;
  const size_t dropped = items.size() - count;
  std::nth_element(items.begin(), items.begin() + count, items.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second < b.second;
  });
  items.resize(count);
  return dropped;
}

// Adds an item to a list of which `keep_heaviest` will keep `count`, and keeps the list short meanwhile.
template <class Key>
void add_candidate(std::vector<std::pair<double, Key>>& items, size_t count, double weight, Key key) {
  items.emplace_back(weight, key);
  if (items.size() / 8 > count) keep_heaviest(items, count);
}

// Divides `count` neighbours among at most `most` bins, as evenly as can be.
struct Bins {
  Bins(size_t items, size_t most) : count(items), size(std::min(items, most)) {}

  size_t first(size_t bin) const { return (bin * count + size - 1) / size; }
  size_t last(size_t bin) const { return first(bin + 1) - 1; }
  size_t of(size_t item) const { return item * size / count; }
  bool are_shared() const { return size < count; }

  size_t count;
  size_t size;
};

}  // namespace plumbline::report::viewer
