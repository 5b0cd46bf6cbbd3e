// Values as the page wants them: short, and valid whatever the program's names are.
#pragma once

#include <boost/json.hpp>
#include <functional>
#include <optional>
#include <string_view>

namespace plumbline::report::viewer {

namespace json = boost::json;

// A whole number is exact. Others keep six digits, twice as many as are shown.
json::value number(double value);
json::value number(std::optional<double> value);

// Cut to `longest` bytes, and made valid UTF-8.
json::value text(std::string_view value, size_t longest = 2000);

template <class Range, class Convert>
json::array array_of(const Range& items, Convert convert) {
  json::array array;
  array.reserve(std::size(items));
  for (const auto& item : items) array.emplace_back(std::invoke(convert, item));
  return array;
}

}  // namespace plumbline::report::viewer
