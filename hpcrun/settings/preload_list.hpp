#pragma once

#include <algorithm>
#include <cstring>

#include "hpcrun/base/text.hpp"

namespace plumbline::run {

inline constexpr char kPreloadVariable[] = "LD_PRELOAD";

// How the file name of each of our preloaded libraries begins.
inline constexpr char kLibraryPrefix[] = "libplumbline";

// Rewrites a value of LD_PRELOAD in place.
inline void remove_our_libraries(char* list) {
  char* kept = list;
  for (const char* entry = list; *entry;) {
    const size_t size = std::strcspn(entry, ": ");
    const size_t with_separator = size + (entry[size] != '\0');
    if (!base_name({entry, size}).starts_with(kLibraryPrefix))
      kept = std::copy_n(entry, with_separator, kept);
    entry += with_separator;
  }
  *kept = '\0';
}

inline bool is_sanitizer(std::string_view path) {
  constexpr std::string_view kStarts[] = {"libasan.so",      "libhwasan.so",     "liblsan.so",
                                          "libtsan.so",      "libclang_rt.asan", "libclang_rt.hwasan",
                                          "libclang_rt.tsan"};
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return base_name(path).starts_with(start); });
}

// A sanitizer's shared runtime goes in front of our libraries, where one that is linked statically is too. It
// then sees the program's own calls, and not those of our wrappers. This ends the entry that we add for it.
inline constexpr std::string_view kAfterSanitizer = " :";

// The runtime that `list` preloads, or else `first_needed` if that is one. Empty if neither is, or if it is
// in front already.
inline std::string_view sanitizer_to_put_first(const char* list, std::string_view first_needed) {
  for (bool is_in_front = true; *(list += std::strspn(list, ": ")); is_in_front = false) {
    const std::string_view entry(list, std::strcspn(list, ": "));
    if (is_sanitizer(entry)) return is_in_front ? "" : entry;
    list += entry.size();
  }
  const bool can_be_listed = first_needed.find_first_of(": ") == std::string_view::npos;
  return can_be_listed && is_sanitizer(first_needed) ? first_needed : "";
}

// That entry is not for the program's children. The list keeps its length, since sanitizers read the
// environment from /proc and would stop at a gap.
inline void blank_out_sanitizer(char* list) {
  const size_t size = std::strcspn(list, ": ");
  if (is_sanitizer({list, size}) && std::string_view(list + size).starts_with(kAfterSanitizer))
    std::fill_n(list, size + 1, ':');
}

}  // namespace plumbline::run
