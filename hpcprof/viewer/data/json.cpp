#include "hpcprof/viewer/data/json.hpp"

#include <cmath>

#include "libcommon/support/user_text.hpp"

namespace plumbline::report::viewer {

json::value number(double value) {
  const double size = std::abs(value);
  if (!(size < 1e18)) return std::isfinite(value) ? value : 0;
  if (size >= 1e5 || size < 1e-15 || value == std::floor(value)) return std::llround(value);
  double scale = 1;
  while (size * scale < 1e5) scale *= 10;
  return std::round(value * scale) / scale;
}

json::value number(std::optional<double> value) { return value ? number(*value) : nullptr; }

json::value text(std::string_view value, size_t longest) {
  return json::string(valid_utf8(value.substr(0, longest)) + (value.size() > longest ? "…" : ""));
}

}  // namespace plumbline::report::viewer
