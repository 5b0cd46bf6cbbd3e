#include "libcommon/support/user_text.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "libcommon/support/secrets.hpp"

namespace plumbline {

using boost::locale::conv::utf_to_utf;

std::string to_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string result;
  result.reserve(text.size());
  for (auto next = text.begin(); next != text.end();) {
    const auto start = next;
    utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
    if (character == utf::illegal || character == utf::incomplete) {
      character = static_cast<unsigned char>(*start);
      next = start + 1;
    }
    utf::utf_traits<char>::encode(character, std::back_inserter(result));
  }
  return result;
}

std::string valid_utf8(std::string_view text) {
  return utf_to_utf<char>(text.data(), text.data() + text.size());
}

std::string printable(std::string_view text) {
  std::u32string characters = utf_to_utf<char32_t>(to_utf8(text));
  for (char32_t& c : characters) {
    if ((c < 0x20 && c != '\n') || (c >= 0x7f && c < 0xa0)) c = '?';
  }
  return utf_to_utf<char>(characters);
}

std::string command_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\"'\\$`&|;<>(){}[]*?!#~") == std::string::npos) {
      line += word;
    } else {
      line.append("'").append(boost::replace_all_copy(word, "'", "'\\''")).append("'");
    }
  }
  return to_utf8(line);
}

std::vector<std::string> without_secrets(std::span<const std::string> arguments) {
  std::vector<std::string> masked;
  SecretMask mask([&](std::string_view piece) { masked.back() += piece; });
  for (const std::string& argument : arguments) {
    masked.emplace_back();
    mask.copy_argument(argument);
  }
  return masked;
}

std::string without_secrets(std::string_view command_line) {
  std::string masked;
  SecretMask([&](std::string_view piece) { masked += piece; }).copy_script(command_line);
  return masked;
}

}  // namespace plumbline
