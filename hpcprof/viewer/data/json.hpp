// Values as the page wants them: short, and valid whatever the program's names are.
#pragma once

#include <boost/json.hpp>
#include <cmath>
#include <functional>
#include <optional>
#include <string_view>

#include "libcommon/support/user_text.hpp"

namespace plumbline::report::viewer {

namespace json = boost::json;

// In bytes, as a view shows a name and as the binary has it.
inline constexpr size_t kLongestShortName = 200;
inline constexpr size_t kLongestName = 600;

// A whole number is exact. Others keep six digits, twice as many as are shown.
inline json::value number(double value) {
  const double size = std::abs(value);
  if (!(size < 1e18)) return std::isfinite(value) ? value : 0;
  if (size >= 1e5 || size < 1e-15 || value == std::floor(value)) return std::llround(value);
  double scale = 1;
  while (size * scale < 1e5) scale *= 10;
  return std::round(value * scale) / scale;
}

inline json::value number(std::optional<double> value) { return value ? number(*value) : nullptr; }

// Cut to `longest` bytes, and made valid UTF-8.
inline json::value text(std::string_view value, size_t longest = 2000) {
  return json::string(valid_utf8(value.substr(0, longest)) + (value.size() > longest ? "…" : ""));
}

template <class Range, class Convert>
json::array array_of(const Range& items, Convert convert) {
  json::array array;
  array.reserve(std::size(items));
  for (const auto& item : items) array.emplace_back(std::invoke(convert, item));
  return array;
}

}  // namespace plumbline::report::viewer
