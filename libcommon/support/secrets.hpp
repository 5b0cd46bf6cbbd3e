// Masks the secrets in a command line. It allocates nothing, so the sampler uses it too.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "libcommon/support/secret_names.hpp"

namespace plumbline {

// Takes the arguments of one command in turn, and hands each to `write` in pieces. An argument may be a
// command line itself, as after `sh -c`. Where the end of a secret is in doubt, more is masked.
template <class Write>
class SecretMask {
 public:
  explicit SecretMask(Write write) : write_(write) {}

  void copy_argument(std::string_view text) {
    if (take_as_value(text)) return;
    // Only a shell ends the value in "KEY=a b" at the space.
    const size_t head =
        std::exchange(follows_dash_c_, false) ? 0 : std::min(text.find_first_of(kSpaces), text.size());
    if (head > 0 && copy_word(part(text, 0, head))) return;
    copy_script(part(text, head));
  }

  void copy_script(std::string_view text) {
    while (!text.empty()) {
      const size_t size = size_of_word(text);
      const std::string_view word = part(text, 0, size > 0 ? size : text.starts_with("\\\n") ? 2 : 1);
      if (size == 0) {
        if (word == "\n" || is_among(word[0], kOperators)) awaits_value_ = false;
        write_(word);
      } else if (!take_as_value(word)) {
        copy_word(word);
      }
      text.remove_prefix(word.size());
    }
  }

 private:
  static constexpr std::string_view kMask = "***";
  static constexpr std::string_view kSpaces = " \t\n";
  static constexpr std::string_view kOperators = ";&|";
  static constexpr std::string_view kQuotes = "'\"";

  static bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

  // Unlike substr, it cannot throw.
  static std::string_view part(std::string_view text, size_t begin, size_t end = std::string_view::npos) {
    end = std::min(end, text.size());
    begin = std::min(begin, end);
    return {text.data() + begin, end - begin};
  }

  // The size of the text if there is none.
  static size_t closing_quote(std::string_view text, size_t opening) {
    size_t at = opening + 1;
    while (at < text.size() && text[at] != text[opening])
      at += text[at] == '\\' && text[opening] == '"' ? 2 : 1;
    return std::min(at, text.size());
  }

  static size_t size_of_word(std::string_view text) {
    size_t at = 0;
    for (; at < text.size() && !is_among(text[at], kSpaces) && !is_among(text[at], kOperators); ++at) {
      if (part(text, at).starts_with("\\\n")) break;
      // An escaped quote may be a real one for a second shell.
      if (text[at] == '\\' && !part(text, at).starts_with("\\\"")) {
        ++at;
      } else if (is_among(text[at], kQuotes)) {
        at = closing_quote(text, at);
      }
    }
    return std::min(at, text.size());
  }

  static std::string_view name_before(std::string_view text, size_t end) {
    size_t begin = end;
    while (begin > 0 && secret_names::is_in_name(text[begin - 1])) --begin;
    return part(text, begin, end);
  }

  // `url` begins after "://". Empty if it has none.
  static std::string_view password_in(std::string_view url) {
    constexpr size_t kShortestToken = 20;  // A user's name that long is a token.
    const std::string_view authority = part(url, 0, url.find('/'));
    const size_t colon = authority.find(':');
    size_t end = authority.rfind('@');
    if (end != url.npos && end < colon) return end < kShortestToken ? "" : part(url, 0, end);
    if (colon == url.npos || url.starts_with('[')) return {};
    // A password may hold a slash, but "host:80/@name" has none.
    const bool is_port = part(authority, colon + 1).find_first_not_of("0123456789") == url.npos;
    if (end == url.npos && !is_port) end = url.find('@');
    return end == url.npos ? "" : part(url, colon + 1, end);
  }

  // Masks the word, if the one before named a secret.
  bool take_as_value(std::string_view word) {
    const bool is_option = word.starts_with("--") || (word.starts_with('-') && word.size() <= 2);
    if (!std::exchange(awaits_value_, false) || is_option) return false;
    awaits_value_ =
        std::exchange(follows_colon_, false) && secret_names::is_one_of(word, "bearer basic token");
    write_(awaits_value_ ? word : kMask);
    return true;
  }

  // True if it ends within a secret.
  bool copy_word(std::string_view word) {
    const bool is_assignment = std::exchange(follows_name_, false) && word == "=";
    size_t done = 0;
    const auto skip = [&](size_t begin, size_t end) {
      write_(part(word, done, begin));
      done = end;
    };
    const auto mask = [&](size_t begin, size_t end) {
      skip(begin, end);
      write_(kMask);
    };
    for (size_t at = 0; at < word.size(); at = std::max(at + 1, done)) {
      if (word[at] == '\\') {
        ++at;
      } else if (is_among(word[at], kQuotes)) {
        const size_t end = closing_quote(word, at);
        skip(at + 1, end);
        copy_argument(part(word, at + 1, end));
        at = end;
      } else if (part(word, at).starts_with("://")) {
        const std::string_view password = password_in(part(word, at + 3));
        if (!password.empty())
          mask(password.data() - word.data(), password.data() + password.size() - word.data());
      } else if (word[at] == '=' || word[at] == ':') {
        const bool is_quoted = at > 0 && is_among(word[at - 1], kQuotes);
        const std::string_view name = name_before(word, at - is_quoted);
        if (!secret_names::is_secret(name)) continue;
        if (at + 1 == word.size()) {
          awaits_value_ = follows_colon_ = word[at] == ':';
        } else if (name.data() > word.data() && is_among(name.data()[-1], "?&") && word.find('?') < at) {
          mask(at + 1, std::min(word.find('&', at), word.size()));
        } else if (word[at] == '=' || is_quoted) {
          mask(at + 1, word.size());
          follows_dash_c_ = false;
          return true;
        }
      }
    }
    skip(word.size(), word.size());
    if (is_assignment) awaits_value_ = true;
    if (name_before(word, word.size()) == word && secret_names::is_secret(word))
      (word.starts_with('-') ? awaits_value_ : follows_name_) = true;
    follows_dash_c_ = word.size() <= 4 && word.starts_with('-') && word.ends_with('c');
    return false;
  }

  Write write_;
  bool awaits_value_ = false;   // After "--token".
  bool follows_name_ = false;   // After the first word of "token = x".
  bool follows_colon_ = false;  // After the first word of "Authorization: Bearer x".
  bool follows_dash_c_ = false;
};

}  // namespace plumbline
