#include "libcommon/support/short_name.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include "libcommon/support/folded_name.hpp"

namespace plumbline {
namespace {

// Template arguments up to this long often tell kernels apart, as in eval<1, 0, true>.
constexpr size_t kLongestKeptArguments = 24;
constexpr size_t kUnbalanced = std::string_view::npos;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// The length of the operator's name that starts at `at`, such as "operator<<"; 0 if none does.
size_t operator_length(std::string_view name, size_t at) {
  constexpr std::string_view kWord = "operator";
  const std::string_view rest = name.substr(at);
  if (!rest.starts_with(kWord) || (at > 0 && is_word_character(name[at - 1]))) return 0;
  const std::string_view symbol = rest.substr(kWord.size());
  if (symbol.starts_with("()") || symbol.starts_with("[]")) return kWord.size() + 2;
  if (symbol.starts_with(' ')) return std::min(rest.find_first_of("(<"), rest.size());  // new, or a type.
  const size_t length = std::min(symbol.find_first_not_of("+-*/%^&|~!=<>,"), symbol.size());
  if (length == 0) return 0;
  // The demangler puts a space between operator< and its template arguments, but none after operator+.
  if (symbol.substr(length).starts_with(" <")) return kWord.size() + length + 1;
  const bool opens_arguments = length > 1 && symbol[length - 1] == '<' && symbol[0] != '<';
  return kWord.size() + length - opens_arguments;
}

// The length of the bracketed group that starts at `at`.
size_t group_length(std::string_view name, size_t at) {
  size_t brackets = 0;
  size_t angles = 0;  // Within other brackets they may be comparisons, so they count only outside.
  for (size_t i = at; i < name.size(); ++i) {
    const char c = name[i];
    if (const size_t length = operator_length(name, i)) {
      i += length - 1;
    } else if (c == '(' || c == '{' || c == '[') {
      ++brackets;
    } else if (c == ')' || c == '}' || c == ']') {
      if (brackets-- == 0) break;
    } else if (name.substr(i).starts_with("->")) {
      ++i;
    } else if (brackets == 0) {
      angles += (c == '<') - (c == '>');
    }
    if (brackets == 0 && angles == 0) return i + 1 - at;
  }
  return kUnbalanced;
}

size_t qualifiers_length(std::string_view rest) {
  size_t length = 0;
  for (const std::string_view qualifier : {" const", " volatile", " &&", " &"}) {
    if (rest.substr(length).starts_with(qualifier)) length += qualifier.size();
  }
  return length;
}

// "{lambda(int)#2}" becomes "{lambda#2}".
std::string short_closure(std::string_view group) {
  const size_t number = group.rfind(")#");
  if (!group.starts_with("{lambda(") || number == std::string_view::npos) return std::string(group);
  return "{lambda" + std::string(group.substr(number + 1));
}

// Keeps the outer brackets of `group`, and the names right within them.
std::string without_long_arguments(std::string_view group) {
  std::string result = "<";
  for (size_t at = 1, length = 0; at < group.size(); at += length) {
    length = group[at] == '<' ? std::min(group_length(group, at), group.size() - at) : 1;
    result += length > kLongestKeptArguments + 2 ? "<...>" : group.substr(at, length);
  }
  return result;
}

std::string without_noise(std::string_view name) {
  std::string text(name);
  boost::replace_all(text, "(anonymous namespace)::", "");
  boost::replace_all(text, "std::__cxx11::", "std::");
  boost::replace_all(text, "std::__1::", "std::");
  boost::replace_all(text, "std::basic_string<char, std::char_traits<char>, std::allocator<char> >",
                     "std::string");
  return text;
}

}  // namespace

std::string short_name(std::string_view full_name) {
  if (is_folded_name(full_name)) return shorten_folded_name(full_name, short_name);
  if (full_name.starts_with('<')) {
    // Rust's <Grid<T> as Step>::advance, or else a label such as <omp idle>.
    const size_t length = group_length(full_name, 0);
    if (length >= full_name.size()) return std::string(full_name);
    return without_long_arguments(full_name.substr(0, length)) + short_name(full_name.substr(length));
  }
  const std::string text = without_noise(full_name);
  const std::string_view name = text;

  std::string result;
  size_t name_start = 0;  // In `result`, after the return type.
  size_t after_space = 0;
  bool has_parameters = false;
  for (size_t at = 0; at < name.size();) {
    const char c = name[at];
    if (const size_t length = operator_length(name, at)) {
      result += name.substr(at, length);
      at += length;
      continue;
    }
    if (std::string_view("<({[").find(c) == std::string_view::npos) {
      result += c;
      if (c == ' ') after_space = result.size();
      ++at;
      continue;
    }

    const size_t length = group_length(name, at);
    if (length == kUnbalanced) return std::string(full_name);
    const std::string_view group = name.substr(at, length);
    at += length;
    if (c == '(' && !result.empty() && !result.ends_with(' ')) {
      // Only a template has a return type, and it ends at the last space outside brackets.
      if (!has_parameters && result.ends_with('>')) name_start = after_space;
      has_parameters = true;
      at += qualifiers_length(name.substr(at));
    } else if (c == '<' && length > kLongestKeptArguments + 2) {
      result += "<...>";
    } else if (!group.starts_with("[abi:")) {
      result += short_closure(group);
    }
  }
  return result.substr(name_start);
}

}  // namespace plumbline
