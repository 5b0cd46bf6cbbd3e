#include "hpcprof/query/names.hpp"

#include <utility>

#include "libcommon/support/folded_name.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::report {

std::string place_text(const database::Place& place) {
  const auto [file, line] = place;
  return std::string(base_name(file)) + (line && !file.empty() ? ":" + std::to_string(line) : "");
}

std::string brief_name(std::string_view name) {
  if (is_folded_name(name)) return shorten_folded_name(name, brief_name);
  const std::string text = short_name(name);
  size_t qualifier = 0;
  size_t own = 0;
  int nesting = 0;
  for (size_t i = 0; i + 1 < text.size() && text[i] != '{' && text.compare(i, 8, "operator") != 0; ++i) {
    nesting += (text[i] == '<' || text[i] == '(') - (text[i] == '>' || text[i] == ')');
    if (nesting == 0 && text.compare(i, 2, "::") == 0 && text[i + 2] != '{')
      qualifier = std::exchange(own, i + 2);
  }
  return text.substr(qualifier);
}

std::string path_text(const std::vector<std::string>& names) {
  constexpr size_t kRoom = 64;
  std::string text;
  for (size_t i = names.size(), shown = 0; i-- > 0; ++shown) {
    const std::string name = brief_name(names[i]) + (shown ? " > " : "");
    if (shown >= 2 && text.size() + name.size() > kRoom) return "... > " + text;
    text.insert(0, name);
  }
  return text;
}

}  // namespace plumbline::report
