#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <charconv>

#include "hpcstruct/source/statements.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::hpcstruct {
namespace {

// A name or number, or else one character.
std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  const auto end =
      std::ranges::find_if_not(text, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
  const std::string_view word = text.substr(0, std::max<size_t>(end - text.begin(), 1));
  text.remove_prefix(word.size());
  return word;
}

// Up to a comment or a semicolon, neither of which counts inside a literal.
std::string_view take_statement(std::string_view& line) {
  size_t end = 0;
  while ((end = line.find_first_of("!;'\"", end)) != line.npos && line[end] != '!' && line[end] != ';') {
    end = line.find(line[end], end + 1);
    if (end != line.npos) ++end;
  }
  const std::string_view statement = line.substr(0, end);
  line = end != line.npos && line[end] == ';' ? line.substr(end + 1) : std::string_view();
  return statement;
}

unsigned label_in(std::string_view word) {
  unsigned label = 0;
  std::from_chars(word.data(), word.data() + word.size(), label);
  return label;
}

}  // namespace

// Fixed form needs nothing of its own: the first word of its comments is never `do` or `end`.
Statements scan_fortran(std::string_view text) {
  struct Open {
    size_t loop;
    unsigned last_label;  // As in `do 10 i = 1, n`, or 0.
  };
  std::vector<Open> open;
  Statements statements;
  std::vector<LoopStatement>& loops = statements.loops;
  for (uint32_t number = 1; !text.empty(); ++number) {
    const auto end_loop = [&] {
      loops[open.back().loop].last_line = number;
      open.pop_back();
    };
    for (std::string_view line = take_line(text); !line.empty();) {
      std::string_view statement = take_statement(line);
      std::string_view word = take_word(statement);
      const unsigned label = label_in(word);
      if (label != 0) word = take_word(statement);
      std::string_view next = take_word(statement);
      if (next == ":") {  // The construct has a name.
        word = take_word(statement);
        next = take_word(statement);
      }

      if (boost::iequals(word, "if") || boost::iequals(word, "select")) statements.choices.push_back(number);
      if (label != 0 && !open.empty() && open.back().last_label == label) {
        while (!open.empty() && open.back().last_label == label) end_loop();
      } else if (boost::iequals(word, "do") && next != "=" && next != "(") {
        open.push_back({loops.size(), label_in(next)});
        loops.push_back({.first_line = number, .line = number});
      } else if (boost::iequals(word, "enddo") ||
                 (boost::iequals(word, "end") && boost::iequals(next, "do"))) {
        if (!open.empty()) end_loop();
      }
    }
  }
  return statements;
}

}  // namespace plumbline::hpcstruct
