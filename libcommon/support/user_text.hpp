// Paths, names and arguments may be any bytes, while the database and the reports hold only UTF-8.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline {

// Text that is not UTF-8 is taken as Latin-1, so names that differ stay apart.
std::string to_utf8(std::string_view text);

// Without the bytes that are not UTF-8, such as those of a character that was cut in two.
std::string valid_utf8(std::string_view text);

// With "?" for each control character but the newline, so that no name can control a terminal.
std::string printable(std::string_view text);

// The words as a shell would take them.
std::string command_line(std::span<const std::string> words);

// With "***" for the values of arguments that are named like secrets, and for passwords in URLs.
std::vector<std::string> without_secrets(std::span<const std::string> arguments);
std::string without_secrets(std::string_view command_line);

inline std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_among(std::string_view text, const auto& words) { return std::ranges::count(words, text) > 0; }

template <class Words = std::initializer_list<std::string_view>>
bool starts_with_any(std::string_view text, const Words& prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

// Takes the first line off `text`, and returns it without its newline.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace plumbline
