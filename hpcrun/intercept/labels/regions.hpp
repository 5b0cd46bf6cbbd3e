// The calling thread's named regions, whoever names them.
#pragma once

#include <cstring>
#include <string_view>

namespace plumbline::run {

inline constexpr size_t kLongestRegionName = 1024;

inline std::string_view region_name(const char* text) {
  return text ? std::string_view(text, strnlen(text, kLongestRegionName)) : "(null)";
}

// The name is copied.
void begin_region(std::string_view name);
inline void begin_region(const char* name) { begin_region(region_name(name)); }
void end_region();

}  // namespace plumbline::run
