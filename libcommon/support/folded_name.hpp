// The name of code that several functions share, since a compiler or linker folded them into one:
// "cool or heat [folded]".
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace plumbline {

inline constexpr std::string_view kFoldedSeparator = " or ";
inline constexpr std::string_view kFoldedMark = " [folded]";

inline bool is_folded_name(std::string_view name) { return name.ends_with(kFoldedMark); }

inline std::string folded_name(std::span<const std::string> names) {
  constexpr size_t kMostNamed = 8;
  std::string joined = names.front();
  for (size_t i = 1; i < names.size() && i < kMostNamed; ++i)
    joined.append(kFoldedSeparator).append(names[i]);
  if (names.size() > kMostNamed)
    joined.append(kFoldedSeparator).append(std::to_string(names.size() - kMostNamed)).append(" more");
  return joined.append(kFoldedMark);
}

// Applies `shorten` to each function of a folded name.
std::string shorten_folded_name(std::string_view name, auto shorten) {
  name.remove_suffix(kFoldedMark.size());
  std::string result;
  for (size_t at = 0; (at = name.find(kFoldedSeparator)) != name.npos;
       name.remove_prefix(at + kFoldedSeparator.size()))
    result.append(shorten(name.substr(0, at))).append(kFoldedSeparator);
  return result.append(shorten(name)).append(kFoldedMark);
}

}  // namespace plumbline
