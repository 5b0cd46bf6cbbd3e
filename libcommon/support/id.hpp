// An id is an `enum class X : uint32_t {}`. It compares, sorts and hashes as a number does, but is not
// accepted in place of another kind of id. Signal handlers may use all of this but IdVector.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace plumbline {

template <class Id>
constexpr std::underlying_type_t<Id> index_of(Id id) noexcept {
  return static_cast<std::underlying_type_t<Id>>(id);
}

// The id that stands for none: `kNo<FileId>`.
template <class Id>
inline constexpr Id kNo = static_cast<Id>(-1);

// The ids from `first` up to `last`, for a range-based loop.
template <class Id>
struct IdRange {
  Id first;
  Id last;

  constexpr IdRange begin() const { return *this; }
  constexpr Id end() const { return last; }
  constexpr Id operator*() const { return first; }
  constexpr void operator++() { first = static_cast<Id>(index_of(first) + 1); }
  constexpr bool operator==(Id id) const { return first == id; }
};

// A vector that only an `Id` can index.
template <class Id, class T>
struct IdVector : std::vector<T> {
  using std::vector<T>::vector;

  decltype(auto) operator[](Id id) { return std::vector<T>::operator[](index_of(id)); }
  decltype(auto) operator[](Id id) const { return std::vector<T>::operator[](index_of(id)); }

  Id next_id() const { return static_cast<Id>(this->size()); }
  IdRange<Id> ids(size_t skipped = 0) const { return {static_cast<Id>(skipped), next_id()}; }

  Id add(T item) {
    this->push_back(std::move(item));
    return static_cast<Id>(this->size() - 1);
  }
};

}  // namespace plumbline
