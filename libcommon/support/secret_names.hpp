// Tells which options and variables hold secrets. It allocates nothing, so the sampler uses it too.
#pragma once

#include <algorithm>
#include <string_view>

namespace plumbline::secret_names {

// A name is a secret's if one of its words is among these, or ends in one of the next,
inline constexpr std::string_view kWords =
    "key pass pw pwd auth authorization cookie creds jwt bearer accesskey authkey licensekey masterkey "
    "privatekey privkey secretkey sshkey dbpass keypass sshpass storepass";
inline constexpr std::string_view kEndings =
    "password passwords passwd passphrase passcode secret secrets token credential credentials apikey";
// unless its first or last word shows that it is only about one.
inline constexpr std::string_view kFirstWords = "no ask max min num";
inline constexpr std::string_view kLastWords =
    "file path dir stdin prompt size length len bits bytes count limit budget range rate type mode method "
    "format name index column field order through";

constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_in_name(char c) {
  return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-' || c == '.';
}

// Whether `test` holds for any run of letters. With `by_case`, "apiKey" is two.
template <class Test>
constexpr bool any_word(std::string_view text, bool by_case, Test test) {
  for (size_t begin = 0, end = 0; begin < text.size(); begin = std::max(end, begin + 1)) {
    for (end = begin; end < text.size() && is_letter(text[end]); ++end) {
      if (by_case && end > begin && is_lower(text[end - 1]) && is_upper(text[end])) break;
    }
    if (end > begin && test(std::string_view(text.data() + begin, end - begin))) return true;
  }
  return false;
}

constexpr bool ends_in(std::string_view word, std::string_view lower_case) {
  const auto is_same = [](char wanted, char c) { return wanted == (is_upper(c) ? c - 'A' + 'a' : c); };
  return word.size() >= lower_case.size() &&
         std::equal(lower_case.rbegin(), lower_case.rend(), word.rbegin(), is_same);
}

constexpr bool is_one_of(std::string_view word, std::string_view list) {
  return any_word(list, false,
                  [&](std::string_view each) { return each.size() == word.size() && ends_in(word, each); });
}

constexpr bool is_secret(std::string_view name) {
  if (name == "PWD") return false;
  const auto has_secret_word = [](std::string_view text, bool by_case) {
    std::string_view first;
    std::string_view last;
    bool is_found = false;
    any_word(text, by_case, [&](std::string_view word) {
      if (first.empty()) first = word;
      last = word;
      is_found |= is_one_of(word, kWords) ||
                  any_word(kEndings, false, [&](std::string_view ending) { return ends_in(word, ending); });
      return false;
    });
    return is_found && !is_one_of(first, kFirstWords) && !is_one_of(last, kLastWords);
  };
  std::string_view defined = name;  // As by a compiler's or Java's -DNAME=VALUE.
  defined.remove_prefix(name.starts_with("-D") ? 2 : 0);
  return has_secret_word(name, false) || has_secret_word(defined, true);
}

}  // namespace plumbline::secret_names
