// Turns plain structs, vectors, strings and maps into bytes and back, to pass between workers.
#pragma once

#include <boost/pfr/core.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

namespace plumbline::analyze {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T>
void pack(const T& item, std::string& bytes) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  } else if constexpr (requires { typename T::mapped_type; }) {
    pack(item.size(), bytes);
    for (const auto& [key, value] : item) {
      pack(key, bytes);
      pack(value, bytes);
    }
  } else if constexpr (std::ranges::contiguous_range<T>) {
    pack(item.size(), bytes);
    if constexpr (Plain<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(item.data()), item.size() * sizeof *item.data());
    } else {
      for (const auto& element : item) pack(element, bytes);
    }
  } else {
    boost::pfr::for_each_field(item, [&](const auto& field) { pack(field, bytes); });
  }
}

template <class T>
void unpack(T& item, std::string_view& bytes) {
  const auto take = [&](void* place, size_t size) {
    bytes.remove_prefix(bytes.copy(static_cast<char*>(place), size));
  };
  size_t size = 0;
  if constexpr (Plain<T>) {
    take(&item, sizeof item);
  } else if constexpr (requires { typename T::mapped_type; }) {
    item.clear();
    for (unpack(size, bytes); size > 0; --size) {
      typename T::key_type key{};
      unpack(key, bytes);
      unpack(item.emplace_hint(item.end(), std::move(key), typename T::mapped_type{})->second, bytes);
    }
  } else if constexpr (std::ranges::contiguous_range<T>) {
    unpack(size, bytes);
    item.resize(size);
    if constexpr (Plain<typename T::value_type>) {
      take(item.data(), size * sizeof *item.data());
    } else {
      for (auto& element : item) unpack(element, bytes);
    }
  } else {
    boost::pfr::for_each_field(item, [&](auto& field) { unpack(field, bytes); });
  }
}

}  // namespace plumbline::analyze
