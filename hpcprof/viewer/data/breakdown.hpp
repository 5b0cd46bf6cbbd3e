// The amounts in a table's rows by group and spot, so that the page can add up those of a selection.
#pragma once

#include <map>

#include "hpcprof/viewer/data/parts.hpp"

namespace plumbline::report::viewer {

template <class Row>
class Breakdown {
 public:
  explicit Breakdown(const Contents& contents) : contents_(contents) {}

  void add(const Row& row, ProfileId profile, ContextIndex context, uint32_t column, double amount) {
    if (!is_whole() || amount == 0) return;
    const Key key{contents_.cells.group_of(profile), contents_.spots.of(context), column};
    const auto [entry, is_new] = amounts_[row].try_emplace(key);
    entry->second += amount;
    count_ += is_new;
  }

  bool is_whole() const { return count_ <= kMostAmounts; }

  // Fours of the group, the spot, the column and the amount. Null if the table has too many.
  json::value of(const Row& row) const {
    if (!is_whole()) return nullptr;
    json::array fours;
    const auto found = amounts_.find(row);
    if (found == amounts_.end()) return fours;
    for (const auto& [key, amount] : found->second)
      fours.insert(fours.end(), {key[0], key[1], key[2], number(amount)});
    return fours;
  }

 private:
  using Key = std::array<uint32_t, 3>;
  static constexpr size_t kMostAmounts = 30'000;

  const Contents& contents_;
  std::map<Row, std::map<Key, double>> amounts_;
  size_t count_ = 0;
};

}  // namespace plumbline::report::viewer
