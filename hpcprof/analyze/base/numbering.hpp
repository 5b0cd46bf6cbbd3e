#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "libcommon/support/hash.hpp"
#include "libcommon/support/id.hpp"

namespace plumbline::analyze {

struct HashOfBytes {
  using is_avalanching = void;

  template <class T>
  requires std::has_unique_object_representations_v<T> size_t operator()(const T& item) const {
    return hash_combine(content_hash(&item, sizeof item), 0);
  }
};

// Numbers distinct items from 0, in the order in which they come.
template <class T, class Id = uint32_t, class Hash = HashOfBytes>
class Numbering {
 public:
  using Items = std::conditional_t<std::is_enum_v<Id>, IdVector<Id, T>, std::vector<T>>;

  Id number(const T& item) {
    const auto [entry, is_new] = numbers_.try_emplace(item, static_cast<Id>(items_.size()));
    if (is_new) items_.push_back(item);
    return entry->second;
  }

  const Items& items() const { return items_; }

  Items take() {
    numbers_ = decltype(numbers_)();
    return std::move(items_);
  }

 private:
  boost::unordered_flat_map<T, Id, Hash> numbers_;
  Items items_;
};

}  // namespace plumbline::analyze
