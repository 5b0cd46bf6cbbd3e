#include "hpcprof/diff/stable_name.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "libcommon/support/short_name.hpp"

namespace plumbline::report {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kNowhere = std::string_view::npos;

// gcc's are "{lambda(int)#2}", and clang's "$_2".
std::string without_lambda_numbers(std::string name) {
  for (const auto& [mark, replacement] :
       {std::pair<std::string_view, std::string_view>("#", ""), {"$_", "{lambda}"}}) {
    for (size_t at = 0; (at = name.find(mark, at)) != kNowhere;)
      name.replace(at, name.find_first_not_of(kDigits, at + mark.size()) - at, replacement);
  }
  return name;
}

// DWARF has "long unsigned int" and "3" where a symbol has "unsigned long" and "3ul".
std::string with_plain_types(std::string name) {
  if (name.find('<') == kNowhere) return name;
  static constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"long long unsigned int", "unsigned long long"},
      {"long unsigned int", "unsigned long"},
      {"short unsigned int", "unsigned short"},
      {"long int", "long"},
      {"short int", "short"},
      {"const ", ""},
      {" const", ""},
      {" >", ">"}};
  for (const auto& [from, to] : kSpellings) boost::replace_all(name, from, to);
  for (size_t at = 0; (at = name.find_first_of("< -", at)) != kNowhere;) {
    const size_t end = name.find_first_not_of(kDigits, ++at);
    if (end != at && end != kNowhere) name.erase(end, name.find_first_not_of("ul", end) - end);
  }
  return name;
}

std::string stem_of(const std::string& name) {
  std::string stem = short_name(with_plain_types(name));
  for (size_t at = 0; (at = stem.find("{lambda(", at)) != kNowhere; ++at)
    stem.replace(at, stem.find('}', at) - at, "{lambda");
  // The two write a lambda among template arguments in different ways.
  const size_t open = stem.find('<');
  const size_t close = stem.rfind('>');
  if (close != kNowhere && open < close && stem.find("lambda", open) < close)
    stem.replace(open + 1, close - open - 1, "...");
  return stem;
}

}  // namespace

StableName::StableName(std::string_view name) : whole(without_lambda_numbers(std::string(name))) {
  if (const size_t body = whole.rfind(" [omp "); body != kNowhere) {
    host = stem_of(whole.substr(0, body));
    stem = host + whole.substr(body, whole.find(" at ", body) - body);
    return;
  }
  stem = stem_of(whole);
  const size_t last = whole.rfind(')');
  has_parameters =
      last != kNowhere && whole.find_first_of(":>", last) == kNowhere && !whole.ends_with("operator()");
  constexpr std::string_view kCall = "{lambda}::operator()";
  if (stem.find(kCall) == kNowhere) return;
  // The symbol of a generic lambda begins with its return type.
  int depth = 0;
  for (size_t at = stem.find(kCall); at-- > 0;) {
    depth += (stem[at] == '>') - (stem[at] == '<');
    if (depth != 0 || stem[at] != ' ') continue;
    stem.erase(0, at + 1);
    break;
  }
  host = stem.substr(0, stem.rfind("::" + std::string(kCall)));
}

}  // namespace plumbline::report
