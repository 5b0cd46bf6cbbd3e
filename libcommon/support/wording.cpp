#include "libcommon/support/wording.hpp"

#include <boost/algorithm/string/join.hpp>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <vector>

namespace plumbline {
namespace {

std::string fixed(double value, int decimals) {
  char text[32];
  std::snprintf(text, sizeof text, std::abs(value) < 1e15 ? "%.*f" : "%.*e", decimals, value);
  return text;
}

// Divides by `step` until the value has at most three digits before the point.
std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  return ratio_text(value) + " " + *unit;
}

std::vector<std::string> stretches_of(std::span<const int64_t> sorted) {
  std::vector<std::string> stretches;
  for (size_t first = 0, last = 0; first < sorted.size(); first = ++last) {
    while (last + 1 < sorted.size() && sorted[last + 1] == sorted[last] + 1) ++last;
    stretches.push_back(std::to_string(sorted[first]));
    if (last > first) stretches.back().append("-").append(std::to_string(sorted[last]));
  }
  return stretches;
}

}  // namespace

std::string ratio_text(double ratio) {
  const double size = std::abs(ratio);
  return fixed(ratio, size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.1 || size == 0 ? 2 : 3);
}

std::string seconds_text(double seconds) {
  if (std::abs(seconds) < 1e-9) return "0 s";
  if (std::abs(seconds) >= 1000) return count_text(seconds) + " s";
  if (std::abs(seconds) >= 0.00095) return ratio_text(seconds) + " s";
  return scaled(seconds * 1e9, 1000, {"ns", "µs"});
}

std::string bytes_text(double bytes) {
  if (std::abs(bytes) < 1024) return fixed(bytes, 0) + " B";
  return scaled(bytes / 1024, 1024, {"KiB", "MiB", "GiB", "TiB", "PiB"});
}

std::string count_text(double count) {
  if (count < 0) return "-" + count_text(-count);
  if (count >= 1e7) return scaled(count / 1e6, 1000, {"M", "G", "T", "P", "E"});
  if (count < 100 && count != std::floor(count)) return ratio_text(count);
  std::string digits = fixed(count, 0);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string percent_text(double share) { return fixed(100 * share, 1) + "%"; }

std::string counted(double count, std::string_view noun) {
  return count_text(count) + " " + std::string(noun) + (count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string list_of(std::span<const std::string> items) {
  constexpr size_t kLongest = 8;
  const size_t shown = items.size() > kLongest ? kLongest - 1 : items.size();
  std::string text;
  for (size_t i = 0; i < shown; ++i)
    text.append(i == 0 ? "" : i + 1 == items.size() ? " and " : ", ").append(items[i]);
  if (shown < items.size()) text += " and " + std::to_string(items.size() - shown) + " more";
  return text;
}

std::string ranges_text(std::span<const int64_t> sorted_numbers) {
  return boost::join(stretches_of(sorted_numbers), ", ");
}

std::string ranks_text(std::span<const int64_t> sorted_ranks) {
  return (sorted_ranks.size() == 1 ? "rank " : "ranks ") + list_of(stretches_of(sorted_ranks));
}

std::string padded(std::string_view text, size_t width) {
  return std::string(text).append(std::max(width, text.size() + 1) - text.size(), ' ');
}

std::string capitalised(std::string_view text) {
  std::string result(text);
  if (!result.empty()) result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(result[0])));
  return result;
}

}  // namespace plumbline
