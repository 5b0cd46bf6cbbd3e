// Numbers and lists as a sentence or a text table wants them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace plumbline {

std::string seconds_text(double seconds);  // "1.25 s", "0.031 s", "12.0 µs"
std::string bytes_text(double bytes);      // "12 B", "1.50 MiB"
std::string count_text(double count);      // "12,345", "1.23 G"
std::string percent_text(double share);    // "12.5%"
std::string ratio_text(double ratio);      // Three digits.

std::string counted(double count, std::string_view noun);  // "1 rank", "2 ranks"

// "a", "a and b", "a, b, c and 7 more".
std::string list_of(std::span<const std::string> items);

std::string ranges_text(std::span<const int64_t> sorted_numbers);  // "0-3, 7", however long.
std::string ranks_text(std::span<const int64_t> sorted_ranks);     // "rank 2", "ranks 0-3 and 7"

std::string capitalised(std::string_view text);
std::string padded(std::string_view text, size_t width);  // With spaces, and at least one.

}  // namespace plumbline
